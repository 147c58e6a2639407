package io.flinkmerge.targets;

import io.flinkmerge.format.Envelope;
import io.flinkmerge.format.MergeJsonDeserializationSchema;
import io.flinkmerge.internal.types.ExternalValues;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

import io.debezium.engine.ChangeEvent;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** Real Debezium on real PostgreSQL, whose tables have the default replica identity. */
class DebeziumITCase {

    /** Too long for a row and too random to compress, so PostgreSQL stores it apart. */
    private static final String LONG_TEXT =
            "(SELECT string_agg(md5(n::text), '') FROM generate_series(1, 400) n)";

    private static final String WIDE = "SELECT * FROM customers_wide ORDER BY id";
    private static final String JOIN =
            "SELECT coalesce(id, customer_id), name, bio, balance, renewed_on"
                    + " FROM customers FULL JOIN accounts ON id = customer_id ORDER BY 1";

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Kafka kafka = new Kafka();
    @RegisterExtension final Postgres postgres = new Postgres();

    private final Recipes guide =
            new Recipes("guides/wide-table-from-cdc.md").on(kafka).on(postgres);

    @Test
    void theGuidesWideTableEndsEqualToTheJoin() throws Exception {
        postgres.execute(guide.postgres("1. The tables"));
        postgres.execute(
                "INSERT INTO customers VALUES (9, 'Early', "
                        + LONG_TEXT
                        + "); INSERT INTO accounts VALUES (9, -0.01, NULL)");
        List<String> sent = new CopyOnWriteArrayList<>();

        try (KafkaProducer<String, String> producer = kafka.producer(Map.of());
                Debezium ignored =
                        new Debezium(
                                postgres,
                                guide.text("2. Debezium", "properties"),
                                change -> {
                                    sent.add(String.valueOf(change.value()));
                                    producer.send(
                                            new ProducerRecord<>(
                                                    kafka.topic(change.destination()),
                                                    change.key(),
                                                    change.value()));
                                })) {
            Job.polling()
                    .until(
                            () ->
                                    kafka.exists("shop.public.customers")
                                            && kafka.exists("shop.public.accounts"));
            Job job = guide.start(guide.run(flink.streaming(), "3. The feeds"), "4. The merge");

            postgres.execute(guide.postgres("5. Change something"));
            List<String> shown = guide.text("5. Change something", "text").strip().lines().toList();
            awaitRows(job, "SELECT * FROM customers_wide WHERE id < 9 ORDER BY id", shown);

            postgres.execute(
                    "UPDATE customers SET name = 'Renamed' WHERE id = 9; UPDATE accounts SET customer_id = 8 WHERE customer_id = 9");
            changeAtRandom(new Random(16));
            // The last change of every key, so that no earlier state can pass for the final one.
            postgres.execute(
                    "UPDATE customers SET name = 'Last'; UPDATE accounts SET balance = -1");
            awaitRows(job, WIDE, postgres.rows(JOIN));
        }
        assertThat(sent)
                .contains("null")
                .anyMatch(
                        value ->
                                value.contains("__debezium_unavailable_value")
                                        && value.contains("\"before\":null"));
        assertThat(postgres.rows("SELECT length(bio) FROM customers_wide WHERE id = 9"))
                .containsExactly("12800");
    }

    private void changeAtRandom(Random random) throws Exception {
        List<String> changes =
                List.of(
                        "INSERT INTO customers VALUES (%d, 'n%d', "
                                + LONG_TEXT
                                + ") ON CONFLICT DO NOTHING",
                        "INSERT INTO accounts VALUES (%d, %d / 7.0, '1969-12-31') ON CONFLICT DO NOTHING",
                        "UPDATE customers SET name = 'n%2$d' WHERE id = %1$d",
                        "UPDATE customers SET bio = NULL WHERE id = %d",
                        "UPDATE accounts SET balance = NULL, renewed_on = renewed_on + %2$d WHERE customer_id = %1$d",
                        "DELETE FROM customers WHERE id = %d",
                        "DELETE FROM accounts WHERE customer_id = %d");
        postgres.execute(
                IntStream.range(0, 400)
                        .mapToObj(
                                i ->
                                        changes.get(random.nextInt(changes.size()))
                                                .formatted(10 + random.nextInt(30), i))
                        .collect(Collectors.joining(";")));
    }

    private void awaitRows(Job job, String query, List<String> expected) {
        job.eventually(
                () -> {
                    job.checkpoint();
                    assertThat(postgres.rows(query)).isEqualTo(expected);
                });
    }

    @ParameterizedTest(name = "schemas: {0}")
    @ValueSource(booleans = {true, false})
    void itsEncodingsAndPlaceholdersAreRead(boolean schemas) throws Exception {
        postgres.execute(
                """
                CREATE TABLE accounts (
                  id int PRIMARY KEY, d date, t time, tz timetz, ms timestamp(3), us timestamp, ltz timestamptz,
                  fixed numeric(30, 10), free numeric, bytes bytea, doc jsonb, words text[], numbers int[], ids uuid[]);
                ALTER TABLE accounts ALTER bytes SET STORAGE EXTERNAL, ALTER doc SET STORAGE EXTERNAL,
                  ALTER words SET STORAGE EXTERNAL, ALTER numbers SET STORAGE EXTERNAL, ALTER ids SET STORAGE EXTERNAL
                """);
        DataType type =
                DataTypes.of(
                        LogicalTypeParser.parse(
                                """
                ROW<id INT, d DATE, t TIME(3), tz TIME(3), ms TIMESTAMP(3), us TIMESTAMP(6), ltz TIMESTAMP_LTZ(6),
                  fixed DECIMAL(30, 10), `free` DECIMAL(10, 3), `bytes` BYTES, doc STRING, words ARRAY<STRING>,
                  numbers ARRAY<INT>, ids ARRAY<STRING>, merge_supplied ARRAY<STRING>>
                """,
                                getClass().getClassLoader()));
        String connector =
                guide.text("2. Debezium", "properties")
                        + "value.converter.schemas.enable="
                        + schemas;
        List<ChangeEvent<String, String>> changes = new CopyOnWriteArrayList<>();

        try (Debezium ignored = new Debezium(postgres, connector, changes::add)) {
            postgres.execute(
                    """
                    INSERT INTO accounts VALUES (1, '1969-07-20', '20:17:40.5', '12:00+02', '2025-01-31 12:00:00.123',
                      '1975-01-31 12:00:00.123456', '2025-01-31 12:00:00.123456+02', -12345678901234567890.0123456789,
                      1.5, '\\x01ff', '{"a": 1.10}', '{a,NULL}', '{1,2}', '{}');
                    INSERT INTO accounts (id, bytes, doc, words, numbers, ids)
                      SELECT 2, repeat('x', 9000)::bytea, jsonb_agg(n), array_agg(n::text), array_agg(n), array_agg(md5(n::text)::uuid)
                      FROM generate_series(1, 3000) n;
                    UPDATE accounts SET free = 2 WHERE id = 2
                    """);
            Job.polling().until(() -> changes.size() == 3);
        }

        DeserializationSchema<RowData> format =
                MergeJsonDeserializationSchema.builder(type)
                        .envelope(Envelope.DEBEZIUM)
                        .timeZone(ZoneId.of("Asia/Tokyo"))
                        .build();
        ExternalValues values = new ExternalValues(type, getClass().getClassLoader());
        assertThat(changes.get(0).value().startsWith("{\"schema\"")).isEqualTo(schemas);
        assertThat(values.toExternal(format.deserialize(changes.get(0).value().getBytes(UTF_8))))
                .asString()
                .startsWith(
                        "+I[1, 1969-07-20, 20:17:40.500, 10:00, 2025-01-31T12:00:00.123, 1975-01-31T12:00:00.123456,"
                                + " 2025-01-31T10:00:00.123456Z, -12345678901234567890.0123456789, 1.500, [1, -1],"
                                + " {\"a\": 1.10}, [a, null], [1, 2], [], [id,");
        assertThat(values.toExternal(format.deserialize(changes.get(2).value().getBytes(UTF_8))))
                .asString()
                .endsWith(
                        "2.000, null, null, null, null, null, [id, d, t, tz, ms, us, ltz, fixed, free]]");
    }
}
