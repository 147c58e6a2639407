-- Four INSERTs write two column families in turn. Each is a job of its own, and adds to what the
-- earlier ones wrote, because a job first loads the rows that are already in the target.

SET 'flink-merge.variables' = 'true';

CREATE TABLE devices (
  device_id STRING,
  firmware  STRING,
  channel   STRING,
  battery   INT,
  alarm     STRING,
  PRIMARY KEY (device_id) NOT ENFORCED
) WITH (
  'connector' = 'merge',
  'merge.coalesced' = 'true',
  'merge.families.software.columns' = 'firmware, channel',
  'merge.families.health.columns' = 'battery, alarm',
  'target.connector' = 'paimon',
  'target.path' = '${scratch.dir}/devices',
  'target.auto-create' = 'true',
  'target.bucket' = '1'
);

INSERT INTO devices (device_id, firmware, channel) VALUES ('d1', '1.0', 'stable'), ('d2', '1.0', 'stable');
INSERT INTO devices (device_id, battery, alarm) VALUES ('d1', 9, 'low battery'), ('d2', 80, 'door open');
INSERT INTO devices (device_id, firmware, channel) VALUES ('d1', '1.1', 'beta');
-- A NULL in a column that the list names is a value: it clears the alarm.
INSERT INTO devices (device_id, battery, alarm) VALUES ('d1', 100, CAST(NULL AS STRING));

SET 'execution.runtime-mode' = 'batch';
SELECT * FROM devices ORDER BY device_id;
