-- MERGE INTO in batch mode, from a join with GROUP BY: each room gets the average of its sensors.

SET 'flink-merge.variables' = 'true';
SET 'execution.runtime-mode' = 'batch';

CREATE CATALOG building WITH ('type' = 'paimon', 'warehouse' = '${scratch.dir}');
USE CATALOG building;

CREATE TABLE rooms (
  room     STRING,
  keep_at  DOUBLE,
  average  DOUBLE,
  readings BIGINT,
  PRIMARY KEY (room) NOT ENFORCED
) WITH ('bucket' = '1');

INSERT INTO rooms VALUES ('lab', 20.0, 19.0, 1), ('store', 12.0, 11.5, 6);

CREATE TEMPORARY VIEW sensors (sensor_id, room) AS
VALUES (1, 'lab'), (2, 'lab'), (3, 'office');

CREATE TEMPORARY VIEW measurements (sensor_id, celsius) AS
VALUES (1, 20.0), (1, 21.0), (2, 23.5), (2, 21.5), (3, 18.0), (3, 19.0);

MERGE INTO rooms t
USING (
  SELECT sensors.room, AVG(CAST(celsius AS DOUBLE)) AS average, COUNT(*) AS readings
  FROM measurements JOIN sensors ON measurements.sensor_id = sensors.sensor_id
  GROUP BY sensors.room
) s ON t.room = s.room
-- Both clauses copy the columns that the source has, so keep_at stays as it is.
WHEN MATCHED THEN UPDATE SET *
WHEN NOT MATCHED THEN INSERT *;

SELECT * FROM rooms ORDER BY room;
