package io.flinkmerge.targets;

import org.apache.flink.api.common.RuntimeExecutionMode;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;

/** Kafka topics as the target. */
@Tag("slow")
class KafkaITCase {

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Kafka kafka = new Kafka();

    private final Recipes recipes = new Recipes().on(kafka);

    @Test
    void theRecipeStartsOnANewTopicAndPicksItsRowsUpAfterARestart() throws Exception {
        kafka.send(
                "profile-events",
                "{\"id\":1,\"name\":\"Ada\",\"attributes\":{\"a\":1},\"visits\":1,\"updated_at\":\"2030-01-02 00:00:00\"}",
                "{\"id\":1,\"name\":\"Too late\",\"updated_at\":\"2030-01-01 00:00:00\"}",
                "{\"id\":1,\"name\":\"Timeless\"}",
                "{\"id\":1,\"visits\":2,\"updated_at\":\"2030-01-03 00:00:00\"}");
        assertThat(kafka.exists("profiles")).isFalse();

        Job first = recipes.start(withEvents("profile-events"), "Upsert Kafka");
        awaitProfile(first, "\"attributes\":\"{\\\"a\\\":1}\",\"visits\":3");
        first.eventually(
                () ->
                        assertThat(kafka.values("profile-rejects"))
                                .singleElement()
                                .asString()
                                .contains("\"reason\":\"MISSING_COMPARISON\"", "Timeless"));
        first.cancel();

        kafka.send(
                "later-events",
                "{\"id\":1,\"attributes\":{\"b\":2},\"visits\":4,\"updated_at\":\"2030-01-04 00:00:00\"}");
        awaitProfile(
                recipes.start(withEvents("later-events"), "Upsert Kafka"),
                "\"attributes\":\"{\\\"a\\\":1,\\\"b\\\":2}\",\"visits\":7");
        assertThat(kafka.values("profiles"))
                .as("no update is a tombstone")
                .hasSizeGreaterThan(1)
                .doesNotContainNull();
    }

    private Session withEvents(String topic) throws Exception {
        return flink.streaming()
                .set("execution.checkpointing.interval", "10 s")
                .run(
                        """
                        CREATE TABLE profile_events (
                          id BIGINT, name STRING, attributes STRING, visits BIGINT, updated_at TIMESTAMP(3)
                        ) WITH (%s)"""
                                .formatted(kafka.eventOptions(topic)));
    }

    private void awaitProfile(Job job, String columns) {
        job.eventually(
                () -> {
                    job.checkpoint();
                    assertThat(kafka.table("profiles"))
                            .singleElement()
                            .asString()
                            .contains("\"name\":\"Ada\"", columns);
                });
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void theTopicsCommittedChangelogIsFolded(RuntimeExecutionMode mode) throws Exception {
        try (KafkaProducer<String, String> producer =
                kafka.producer(Map.of("transactional.id", kafka.topic("writer")))) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(kafka.upsert("totals", 1, Totals.json(1, "first", 10)));
            producer.send(kafka.upsert("totals", 1, Totals.json(1, null, 20)));
            producer.send(kafka.upsert("totals", 2, Totals.json(2, "deleted", 10)));
            producer.send(kafka.upsert("totals", 2, null));
            producer.send(kafka.upsert("totals", 3, Totals.json(3, "committed", 10)));
            producer.commitTransaction();
            producer.beginTransaction();
            producer.send(kafka.upsert("totals", 3, Totals.json(3, "aborted", 99))).get();
            producer.abortTransaction();
        }

        flink.session(mode)
                .run(
                        Totals.table(kafka.upsertOptions("target.", "totals")),
                        "INSERT INTO totals (id, total) VALUES (1, 1), (2, 1), (3, 1)");

        assertThat(kafka.table("totals"))
                .containsExactlyInAnyOrder(
                        Totals.json(1, null, 21),
                        Totals.json(2, null, 1),
                        Totals.json(3, "committed", 11));
    }

    @Test
    void aMissingTopicIsEmptyInBatchModeAndSinkOptionsDoNotHinderThePreload() throws Exception {
        String forTheSink =
                """
                'target.sink.buffer-flush.max-rows' = '10', 'target.sink.buffer-flush.interval' = '1 s',
                'target.sink.parallelism' = '3', 'target.properties.acks' = 'all'""";

        flink.batch()
                .run(
                        Totals.table(kafka.upsertOptions("target.", "totals"), forTheSink),
                        "INSERT INTO totals VALUES (1, 'Ada', 1)",
                        "INSERT INTO totals (id, total) VALUES (1, 2)");

        assertThat(kafka.values("totals"))
                .containsExactly(Totals.json(1, "Ada", 1), Totals.json(1, "Ada", 3));
    }

    @Test
    void anExactlyOnceTopicAddsUpOverSeveralJobs() throws Exception {
        String exactlyOnce =
                """
                'target.sink.delivery-guarantee' = 'exactly-once',
                'target.sink.transactional-id-prefix' = '%s',
                'target.properties.transaction.timeout.ms' = '600000'"""
                        .formatted(kafka.topic("merge"));

        flink.streaming()
                .set("execution.checkpointing.interval", "500 ms")
                .run(
                        Totals.table(
                                kafka.upsertOptions("target.", "totals"),
                                exactlyOnce,
                                "'sink.parallelism' = '1'"),
                        "INSERT INTO totals VALUES (1, 'Ada', 1)",
                        "INSERT INTO totals (id, total) VALUES (1, 2)");

        Job.polling()
                .untilAsserted(
                        () ->
                                assertThat(kafka.table("totals"))
                                        .containsExactly(Totals.json(1, "Ada", 3)));
    }

    @Test
    void aTopicOfRetractionsIsPreloadedOnlyIfItIsPartitionedByTheKey() throws Exception {
        String changelog =
                """
                'target.connector' = 'kafka', 'target.topic' = '%s', 'target.value.format' = 'debezium-json',
                'target.properties.bootstrap.servers' = '%s'"""
                        .formatted(kafka.topic("changes"), kafka.address());
        String insert = "INSERT INTO totals (id, total) VALUES (1, 4)";

        flink.streaming()
                .run(
                        Totals.table(
                                changelog,
                                "'target.key.format' = 'json', 'target.key.fields' = 'id'"),
                        "INSERT INTO totals VALUES (1, 'Ada', 1), (1, 'Ada', 2)",
                        insert);

        assertThat(kafka.values("changes"))
                .hasSize(5)
                .last()
                .asString()
                .contains(Totals.json(1, "Ada", 7));
        assertThat(
                        flink.streaming()
                                .run(Totals.table(changelog, "'merge.preload' = 'always'"))
                                .refusal(insert))
                .contains("does not keep the order of a key's changes");
    }

    @Test
    void aPlainTopicGetsOneRecordForEachChange() throws Exception {
        String plain =
                """
                'target.connector' = 'kafka', 'target.topic' = '%s', 'target.format' = 'json',
                'target.properties.bootstrap.servers' = '%s'"""
                        .formatted(kafka.topic("changes"), kafka.address());

        flink.streaming()
                .run(
                        Totals.table(plain),
                        "INSERT INTO totals VALUES (1, 'Ada', 1), (1, CAST(NULL AS STRING), 2)");

        assertThat(kafka.values("changes"))
                .containsExactlyInAnyOrder(Totals.json(1, "Ada", 1), Totals.json(1, "Ada", 3));
    }
}
