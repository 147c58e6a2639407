-- Two producers write their own columns of one row, and both send out of order.
-- Events wait for the watermark and then apply in the order of their time, so each route reads
-- from the first stop to the last, and no event is rejected as stale.

SET 'flink-merge.variables' = 'true';

CREATE TABLE scans (
  parcel_id  STRING,
  status     STRING,
  place      STRING,
  scanned_at TIMESTAMP(3),
  WATERMARK FOR scanned_at AS scanned_at - INTERVAL '1' HOUR
) WITH (
  'connector' = 'filesystem',
  'path' = '${script.dir}/data/parcel-scans.csv',
  'format' = 'csv'
);

CREATE TABLE charges (
  parcel_id  STRING,
  price      DECIMAL(6, 2),
  payment    STRING,
  charged_at TIMESTAMP(3),
  WATERMARK FOR charged_at AS charged_at - INTERVAL '1' HOUR
) WITH (
  'connector' = 'filesystem',
  'path' = '${script.dir}/data/parcel-charges.csv',
  'format' = 'csv'
);

CREATE TABLE parcels (
  parcel_id  STRING,
  status     STRING,
  route      ARRAY<STRING>,
  price      DECIMAL(6, 2),
  payment    STRING,
  updated_at TIMESTAMP(3),
  PRIMARY KEY (parcel_id) NOT ENFORCED
) WITH (
  'connector' = 'merge',
  'merge.coalesced' = 'true',
  'merge.families.tracking.columns' = 'status, route',
  'merge.families.billing.columns' = 'price, payment',
  'merge.columns.route' = 'APPEND',
  'merge.comparison-columns' = 'updated_at',
  'merge.ordering' = 'watermark',
  'target.connector' = 'paimon',
  'target.path' = '${scratch.dir}/parcels',
  'target.auto-create' = 'true',
  'target.bucket' = '1'
);

-- The INSERTs of a statement set feed one operator. Each column list says what its producer sends.
EXECUTE STATEMENT SET
BEGIN
  INSERT INTO parcels (parcel_id, status, route, updated_at)
  SELECT parcel_id, status, ARRAY[place], scanned_at FROM scans;

  INSERT INTO parcels (parcel_id, price, payment, updated_at)
  SELECT parcel_id, price, payment, charged_at FROM charges;
END;

SET 'execution.runtime-mode' = 'batch';
SELECT * FROM parcels ORDER BY parcel_id;
