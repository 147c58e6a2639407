-- MERGE INTO on a stream: each order updates its customer, or creates one, and sees the orders
-- before it.

SET 'flink-merge.variables' = 'true';

CREATE TEMPORARY TABLE orders (
  order_id    BIGINT,
  customer_id STRING,
  amount      DECIMAL(10, 2)
) WITH (
  'connector' = 'filesystem',
  'path' = '${script.dir}/data/orders.csv',
  'format' = 'csv'
);

CREATE CATALOG shop WITH ('type' = 'paimon', 'warehouse' = '${scratch.dir}');

CREATE TABLE shop.`default`.customers (
  customer_id   STRING,
  order_count   INT,
  spent         DECIMAL(10, 2),
  last_order_id BIGINT,
  PRIMARY KEY (customer_id) NOT ENFORCED
) WITH ('bucket' = '1');

INSERT INTO shop.`default`.customers VALUES ('c1', 3, 100.00, 90), ('c2', 1, 8.00, 75);

MERGE INTO shop.`default`.customers t
USING orders s ON t.customer_id = s.customer_id
WHEN MATCHED THEN
  UPDATE SET order_count = t.order_count + 1, spent = t.spent + s.amount, last_order_id = s.order_id
WHEN NOT MATCHED THEN
  INSERT (customer_id, order_count, spent, last_order_id)
  VALUES (s.customer_id, 1, s.amount, s.order_id);

SET 'execution.runtime-mode' = 'batch';
SELECT * FROM shop.`default`.customers ORDER BY customer_id;
