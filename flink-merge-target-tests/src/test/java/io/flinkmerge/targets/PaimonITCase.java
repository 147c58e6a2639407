package io.flinkmerge.targets;

import org.apache.flink.api.common.RuntimeExecutionMode;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.nio.file.Path;

import static org.assertj.core.api.Assertions.assertThat;

/** Paimon on a local folder as the target. */
class PaimonITCase {

    @RegisterExtension final Flink flink = new Flink();
    @TempDir Path folder;

    static String options(Path folder) {
        return """
                'target.connector' = 'paimon', 'target.path' = '%s',
                'target.auto-create' = 'true', 'target.bucket' = '1'"""
                .formatted(folder.toUri());
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void theRecipesInsertsAddUpInAPartitionedTable(RuntimeExecutionMode mode) throws Exception {
        Session session = new Recipes().on(folder).run(flink.session(mode), "Paimon");
        String table = session.rows("SHOW CREATE TABLE daily_visits").get(0);

        assertThat(flink.batch().run(table).rows("SELECT * FROM daily_visits"))
                .containsExactlyInAnyOrder("2030-01-01|1|Ada|5", "2030-01-02|1|null|1");
        assertThat(folder.resolve("daily_visits/dt=2030-01-02")).isDirectory();
    }

    @Test
    void aStartingPointMeantForQueriesDoesNotAgeThePreload() throws Exception {
        Session session =
                flink.batch()
                        .run(
                                Totals.table(options(folder)),
                                "INSERT INTO totals VALUES (1, 'Ada', 1)",
                                "INSERT INTO totals (id, total) VALUES (1, 2)",
                                "INSERT INTO totals /*+ OPTIONS('target.scan.snapshot-id' = '1') */ (id, total) VALUES (1, 4)");

        assertThat(session.rows("SELECT * FROM totals")).containsExactly("1|Ada|7");
    }

    @Test
    void rowsThatAwaitCompactionArePreloaded() throws Exception {
        Session session =
                flink.batch()
                        .run(
                                Totals.table(
                                        options(folder),
                                        "'target.deletion-vectors.enabled' = 'true'",
                                        "'target.write-only' = 'true'"),
                                "INSERT INTO totals VALUES (1, 'Ada', 1)",
                                "INSERT INTO totals (id, total) VALUES (1, 2)");

        assertThat(
                        session.rows(
                                "SELECT * FROM totals /*+ OPTIONS('target.deletion-vectors.merge-on-read' = 'true') */"))
                .containsExactly("1|Ada|3");
    }

    @Test
    void postponedBucketsAreNotTrustedWithAPreload() throws Exception {
        Session session =
                flink.streaming()
                        .run(
                                Totals.table(options(folder)),
                                "ALTER TABLE totals SET ('target.bucket' = '-2')");

        assertThat(session.refusal("INSERT INTO totals VALUES (1, 'Ada', 1)"))
                .contains("'bucket' is '-2'", "'merge.preload'");
    }

    @Test
    void anotherMergeEngineIsRefusedBeforeTheTableIsCreated() throws Exception {
        Session session =
                flink.batch()
                        .run(
                                Totals.table(
                                        options(folder), "'target.merge-engine' = 'aggregation'"));

        assertThat(session.refusal("INSERT INTO totals VALUES (1, 'Ada', 1)"))
                .contains("'target.merge-engine' is 'aggregation'", "'deduplicate'");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anotherMergeEngineInTheStoredTableIsRefused() throws Exception {
        Session session =
                flink.batch()
                        .run(
                                "CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = '"
                                        + folder.toUri()
                                        + "')",
                                """
                                CREATE TABLE lake.`default`.totals (
                                  id BIGINT PRIMARY KEY NOT ENFORCED, name STRING, total BIGINT
                                ) WITH ('merge-engine' = 'partial-update', 'bucket' = '1')""",
                                Totals.table(options(folder.resolve("default.db/totals"))));

        assertThat(session.refusal("INSERT INTO totals VALUES (1, 'Ada', 1)"))
                .contains("'merge-engine' is 'partial-update'", "'deduplicate'");
    }
}
