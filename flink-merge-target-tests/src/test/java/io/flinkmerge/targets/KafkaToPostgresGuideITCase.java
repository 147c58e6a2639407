package io.flinkmerge.targets;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import static org.assertj.core.api.Assertions.assertThat;

/** Follows the guide, step by step. */
class KafkaToPostgresGuideITCase {

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Kafka kafka = new Kafka();
    @RegisterExtension final Postgres postgres = new Postgres();

    private final Recipes guide = new Recipes("guides/kafka-to-postgres.md").on(kafka).on(postgres);

    @Test
    void theTableAndTheRejectsEndAsTheGuideSays() throws Exception {
        postgres.execute(guide.postgres("1. The table, as it is"));
        kafka.send("user-updates", guide.text("2. The messages", "json").strip().split("\n"));

        Job job = guide.start(flink.streaming(), "3. The job");

        job.eventually(
                () -> {
                    job.checkpoint();
                    assertThat(postgres.rows(guide.postgres("4. The result")))
                            .isEqualTo(
                                    guide.text("4. The result", "text").strip().lines().toList());
                    assertThat(kafka.values("user-rejects"))
                            .satisfiesExactlyInAnyOrder(
                                    malformed ->
                                            assertThat(malformed)
                                                    .contains("\"MALFORMED\"", "many"));
                });
    }

    @Test
    @Tag("slow")
    void threeStatementsNeedNoSetting() throws Exception {
        postgres.execute(guide.postgres("1. The table, as it is"));
        kafka.send(
                "user-updates",
                guide.text("2. The messages", "json").lines().findFirst().orElseThrow());

        Job job =
                new Recipes("partial-jdbc.md")
                        .on(postgres)
                        .run(flink.streaming(), "The catalog")
                        .run(
                                "CREATE TEMPORARY TABLE updates WITH (%s) LIKE shop.`public`.users (EXCLUDING OPTIONS)"
                                        .formatted(
                                                kafka.eventOptions("user-updates")
                                                        .replace("'json'", "'merge-json'")))
                        .start(
                                "INSERT INTO shop.`public`.users /*+ OPTIONS('merge.columns.visits' = 'INCREMENT') */ SELECT * FROM updates");

        job.eventually(
                () -> assertThat(postgres.rows("SELECT visits FROM users")).containsExactly("12"));
    }
}
