-- MERGE INTO with a conditional delete: an item leaves the stock when its last piece is sold.

SET 'flink-merge.variables' = 'true';
SET 'execution.runtime-mode' = 'batch';

CREATE CATALOG depot WITH ('type' = 'paimon', 'warehouse' = '${scratch.dir}');
USE CATALOG depot;

CREATE TABLE stock (
  item   STRING,
  pieces INT,
  PRIMARY KEY (item) NOT ENFORCED
) WITH ('bucket' = '1');

INSERT INTO stock VALUES ('bolt', 10), ('nut', 4), ('washer', 7);

CREATE TEMPORARY VIEW movements (item, delta) AS
VALUES ('bolt', -3), ('nut', -4), ('rivet', 25), ('screw', -1);

-- The first clause that is true acts. None is for the screw, which is not in stock.
MERGE INTO stock t
USING movements s ON t.item = s.item
WHEN MATCHED AND t.pieces + s.delta <= 0 THEN DELETE
WHEN MATCHED THEN UPDATE SET pieces = t.pieces + s.delta
WHEN NOT MATCHED AND s.delta > 0 THEN INSERT (item, pieces) VALUES (s.item, s.delta);

SELECT * FROM stock ORDER BY item;
