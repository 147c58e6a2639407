package io.flinkmerge.targets;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;

import static org.assertj.core.api.Assertions.assertThat;

/** Files as an append-only target. */
class FilesystemITCase {

    @RegisterExtension final Flink flink = new Flink();
    @TempDir Path folder;

    @Test
    void aStreamAppendsARowForEachChange() throws Exception {
        Session session = logVisits(flink.streaming());

        assertThat(session.rows("SELECT * FROM visit_log"))
                .containsExactlyInAnyOrder(
                        "2030-01-01|1|Ada|2", "2030-01-01|1|Ada|5", "2030-01-02|1|null|1");
        assertThat(folder.resolve("visit_log/dt=2030-01-02")).isDirectory();
    }

    @Test
    void aBatchJobAppendsARowForEachKey() throws Exception {
        Session session = logVisits(flink.batch());

        assertThat(session.rows("SELECT * FROM visit_log"))
                .containsExactlyInAnyOrder("2030-01-01|1|Ada|5", "2030-01-02|1|null|1");
    }

    @Test
    void partitionsArePrunedBesideEventOnlyColumns() throws Exception {
        Session session =
                logVisits(flink.batch())
                        .run(
                                "ALTER TABLE visit_log ADD sent ARRAY<STRING> FIRST",
                                "ALTER TABLE visit_log SET ('merge.supplied-column' = 'sent')");
        String query = "SELECT sent, visits FROM visit_log WHERE dt = '2030-01-02'";

        assertThat(session.rows(query)).containsExactly("null|1");
        assertThat(session.explain(query)).contains("partitions=[{dt=2030-01-02}]");
    }

    private Session logVisits(Session session) throws Exception {
        return session.run(
                """
                CREATE TABLE visit_log (
                  dt STRING, id BIGINT, name STRING, visits BIGINT, PRIMARY KEY (dt, id) NOT ENFORCED
                ) PARTITIONED BY (dt) WITH (
                  'connector' = 'merge', 'merge.columns.visits' = 'INCREMENT',
                  'target.connector' = 'filesystem', 'target.path' = '%s', 'target.format' = 'json')"""
                        .formatted(folder.resolve("visit_log").toUri()),
                """
                INSERT INTO visit_log VALUES
                  ('2030-01-01', 1, 'Ada', 2),
                  ('2030-01-01', 1, CAST(NULL AS STRING), 3),
                  ('2030-01-02', 1, CAST(NULL AS STRING), 1)""");
    }

    @Test
    void filesCannotBePreloaded() throws Exception {
        Session session =
                flink.batch()
                        .run(
                                Totals.table(
                                        "'merge.preload' = 'always', 'target.connector' = 'filesystem'",
                                        "'target.format' = 'json', 'target.path' = '"
                                                + folder.toUri()
                                                + "'"));

        assertThat(session.refusal("INSERT INTO totals VALUES (1, 'Ada', 1)"))
                .contains("merge.preload", "does not take upserts");
    }

    @Test
    void filesOfRetractionsAreNotPreloaded() throws Exception {
        String changelog =
                "'target.connector' = 'filesystem', 'target.path' = '%s', 'target.format' = 'debezium-json'"
                        .formatted(folder.toUri());

        assertThat(
                        flink.streaming()
                                .run(Totals.table(changelog, "'merge.preload' = 'always'"))
                                .refusal("INSERT INTO totals VALUES (1, 'Ada', 1)"))
                .contains("does not keep the order of a key's changes");
    }
}
