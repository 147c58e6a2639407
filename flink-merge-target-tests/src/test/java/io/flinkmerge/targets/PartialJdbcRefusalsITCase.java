package io.flinkmerge.targets;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.util.Locale;

import static org.assertj.core.api.Assertions.assertThat;

/** Good and refused events for a table of PostgreSQL that an application also uses. */
class PartialJdbcRefusalsITCase {

    private static final String COLUMNS =
            """
            id STRING, email STRING, plan STRING, attributes STRING, tags ARRAY<STRING>,
            visits BIGINT, lastSeen TIMESTAMP_LTZ(6)""";
    private static final String ADA = "aaaaaaaa-0000-0000-0000-000000000001";
    private static final String BO = "bbbbbbbb-0000-0000-0000-000000000002";
    private static final String CY = "cccccccc-0000-0000-0000-000000000003";

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();
    @RegisterExtension final Kafka kafka = new Kafka();

    @Test
    void onlyTheRefusedEventsAreRejectedAndTheyCountAsNoRows() throws Exception {
        postgres.execute(
                """
                CREATE TYPE plan AS ENUM ('free', 'pro');
                CREATE TABLE customers (
                  id uuid PRIMARY KEY,
                  email text NOT NULL,
                  plan plan NOT NULL DEFAULT 'free',
                  attributes jsonb NOT NULL DEFAULT '{}',
                  tags text[] NOT NULL DEFAULT '{}',
                  visits bigint NOT NULL DEFAULT 0,
                  "lastSeen" timestamptz,
                  created_at timestamptz NOT NULL DEFAULT now()
                );
                CREATE TABLE customer_rejects (
                  reason text, detail text, event text, applied boolean, rejected_at timestamp(3)
                )""");
        postgres.execute(
                """
                INSERT INTO customers (id, email, plan, attributes, tags, visits)
                VALUES ('%s', 'ada@x.io', 'pro', '{"a": 1}', '{old}', 10)"""
                        .formatted(ADA));
        kafka.send(
                "customer-events",
                event(
                        ADA.toUpperCase(Locale.ROOT),
                        "'visits': 1, 'tags': ['new'], 'attributes': {'b': 2}"),
                event(BO, "'email': 'bo@x.io', 'lastSeen': '2026-12-25 10:30:00Z'"),
                event(CY, "'visits': 1"),
                event(ADA, "'plan': 'gold', 'visits': 100"));

        Job job = startJob();

        awaitCustomers(
                job,
                "ada@x.io|pro|{\"a\": 1, \"b\": 2}|{new,old}|11|null",
                "bo@x.io|free|{}|{}|0|2026-12-25 10:30:00");
        job.eventually(
                () ->
                        assertThat(
                                        postgres.rows(
                                                "SELECT reason, detail FROM customer_rejects ORDER BY event"))
                                .satisfiesExactly(
                                        row ->
                                                assertThat(row)
                                                        .contains(
                                                                "TARGET_REFUSED",
                                                                "not a label of plan"),
                                        row ->
                                                assertThat(row)
                                                        .contains(
                                                                "TARGET_REFUSED",
                                                                "column \"email\"")));
        assertThat(job.metric("merge.rowsInserted")).isEqualTo(1);
        assertThat(job.metric("merge.rowsUpdated")).isEqualTo(1);

        postgres.execute(
                """
                ALTER TABLE customers ADD note text DEFAULT 'kept';
                UPDATE customers SET email = 'repaired@x.io' WHERE email = 'ada@x.io';
                DELETE FROM customers WHERE email = 'bo@x.io'""");
        kafka.send("customer-events", event(ADA, "'visits': 1"), event(BO, "'email': 'back@x.io'"));

        awaitCustomers(
                job,
                "repaired@x.io|pro|{\"a\": 1, \"b\": 2}|{new,old}|12|null",
                "back@x.io|free|{}|{}|0|null");
        assertThat(postgres.rows("SELECT note FROM customers")).containsOnly("kept");
    }

    private Job startJob() throws Exception {
        return flink.streaming()
                .set("execution.checkpointing.interval", "10 s")
                .run(
                        "CREATE TABLE events (%s) WITH (%s)"
                                .formatted(COLUMNS, kafka.eventOptions("customer-events")),
                        """
                        CREATE TABLE customers (%s, PRIMARY KEY (id) NOT ENFORCED) WITH (
                          'connector' = 'merge', 'merge.columns.attributes' = 'MERGE_JSON',
                          'merge.columns.tags' = 'UNION', 'merge.columns.visits' = 'INCREMENT',
                          'merge.columns.lastSeen' = 'MAX', %s, %s)"""
                                .formatted(
                                        COLUMNS,
                                        partialJdbc("target.", "customers"),
                                        partialJdbc("rejects.", "customer_rejects")))
                .start("INSERT INTO customers SELECT * FROM events");
    }

    private String partialJdbc(String prefix, String table) {
        return postgres.options(prefix, table).replace("'jdbc'", "'partial-jdbc'");
    }

    private void awaitCustomers(Job job, String... rows) {
        String query =
                """
                SELECT email, plan, attributes, tags, visits, "lastSeen" AT TIME ZONE 'UTC'
                FROM customers ORDER BY id""";
        job.eventually(
                () -> {
                    job.checkpoint();
                    assertThat(postgres.rows(query)).containsExactly(rows);
                });
    }

    private static String event(String id, String fields) {
        return ("{'id': '" + id + "', " + fields + "}").replace('\'', '"');
    }
}
