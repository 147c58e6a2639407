package io.flinkmerge.targets;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.util.Locale;

import static org.assertj.core.api.Assertions.assertThat;

/** The manual's recipe for PostgreSQL, beside an application that uses the same table. */
class PartialJdbcRecipeITCase {

    private static final String HEADING = "PostgreSQL";
    private static final String ADA = "aaaaaaaa-0000-0000-0000-000000000001";
    private static final String BO = "bbbbbbbb-0000-0000-0000-000000000002";
    private static final String CY = "cccccccc-0000-0000-0000-000000000003";

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();
    @RegisterExtension final Kafka kafka = new Kafka();

    @Test
    void eachEventFaresAsTheManualSays() throws Exception {
        Recipes recipes = new Recipes("partial-jdbc.md").on(kafka).on(postgres);
        postgres.execute(recipes.postgres(HEADING));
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

        Job job = recipes.start(flink.streaming(), HEADING);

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
