-- Merges sparse JSON: an absent field keeps its value, a null clears it, a bad line is rejected.

-- Lets the path below name this script's folder.
SET 'flink-merge.variables' = 'true';

CREATE TABLE updates (
  id STRING, phone STRING, prefs STRING, visits BIGINT,
  merge_supplied ARRAY<STRING>, merge_error STRING   -- filled in by the format
) WITH (
  'connector' = 'filesystem',   -- or kafka
  'path' = '${script.dir}/data/contact-updates.jsonl',
  'format' = 'merge-json'
);

CREATE TABLE contacts WITH (
  'connector' = 'merge',
  'merge.primary-key' = 'id',
  'merge.columns.prefs' = 'MERGE_JSON',
  'merge.columns.visits' = 'INCREMENT',
  'target.connector' = 'print',   -- or partial-jdbc, upsert-kafka, paimon, ...
  'rejects.connector' = 'print'
) LIKE updates (EXCLUDING ALL);

INSERT INTO contacts SELECT * FROM updates;
