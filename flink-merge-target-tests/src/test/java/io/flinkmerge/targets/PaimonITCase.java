package io.flinkmerge.targets;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    static String catalog(Path folder) {
        return "CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = '"
                + folder.toUri()
                + "')";
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void insertsAddUpInAPartitionedTable(RuntimeExecutionMode mode) throws Exception {
        Session session =
                flink.session(mode)
                        .run(
                                """
                        CREATE TABLE daily_visits (
                          dt STRING, id BIGINT, name STRING, visits BIGINT, PRIMARY KEY (dt, id) NOT ENFORCED
                        ) PARTITIONED BY (dt)
                        WITH ('connector' = 'merge', 'merge.columns.visits' = 'INCREMENT', %s)"""
                                        .formatted(options(folder.resolve("daily_visits"))),
                                "INSERT INTO daily_visits VALUES ('2030-01-01', 1, 'Ada', 2)",
                                "INSERT INTO daily_visits (dt, id, visits) VALUES ('2030-01-01', 1, 3), ('2030-01-02', 1, 1)");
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

    @ParameterizedTest
    @ValueSource(strings = {"", "paimon.*.*.totals."})
    void norDoesOneThatTheSessionSets(String prefix) throws Exception {
        flink.batch()
                .run(
                        Totals.table(options(folder)),
                        "INSERT INTO totals VALUES (1, 'Ada', 1)",
                        "INSERT INTO totals VALUES (1, 'Bo', 100)")
                .set(prefix + "scan.mode", "from-snapshot")
                .set(prefix + "scan.snapshot-id", "1")
                .run("INSERT INTO totals (id, total) VALUES (1, 1)");

        assertThat(flink.batch().run(Totals.table(options(folder))).rows("SELECT * FROM totals"))
                .containsExactly("1|Bo|102");
    }

    @Test
    void aBatchQueryGivesAnUpdatedRowAsAnInsert() throws Exception {
        flink.streaming()
                .run(
                        Totals.table(options(folder)),
                        "INSERT INTO totals VALUES (1, 'Ada', 1), (1, 'Bo', 2)");
        Session session = flink.batch().run(Totals.table(options(folder)));

        try (CloseableIterator<Row> rows =
                session.tables().executeSql("SELECT * FROM totals").collect()) {
            assertThat(rows).toIterable().map(Row::toString).containsExactly("+I[1, Bo, 3]");
        }
        assertThat(session.rows("SELECT COUNT(*) FROM totals")).containsExactly("1");
    }

    @Test
    void aTableThatIgnoresDeletesIsRefusedIfTheJobCanDelete() throws Exception {
        lake(TargetContract.COLUMNS, "'ignore-delete' = 'true'");
        Session session = flink.streaming().run(Totals.table(path()));

        assertThat(session.explain("INSERT INTO totals VALUES (1, 'Ada', 1)")).contains("totals");
        assertThat(
                        session.refusal(
                                "INSERT INTO totals (id, name) SELECT id, MAX(name) FROM (VALUES (1, 'a'), (1, 'b')) AS v (id, name) GROUP BY id"))
                .contains("'ignore-delete' is 'true'", "'merge.on-delete' = 'ignore'");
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

    @ParameterizedTest
    @CsvSource({
        "merge-engine, partial-update, deduplicate",
        "sequence.field, total, merge.comparison-columns",
        "scan.partitions, max_pt(), hides rows",
        "rowkind.field, name, merge.delete-column"
    })
    void aStoredOptionThatWouldLoseRowsIsRefused(String option, String value, String remedy)
            throws Exception {
        Session session =
                lake(TargetContract.COLUMNS, "'" + option + "' = '" + value + "'")
                        .run(Totals.table(path()));

        assertThat(session.refusal("INSERT INTO totals VALUES (1, 'Ada', 1)"))
                .contains("'" + option + "' is '" + value + "'", remedy);
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"new-row", "lookup"})
    void partitionsMeantForQueriesHideNoRow(String onMiss) throws Exception {
        String columns =
                "(dt STRING, id BIGINT, name STRING, total BIGINT, PRIMARY KEY (id, dt) NOT ENFORCED) PARTITIONED BY (dt)";
        Session session =
                lake(columns, "'bucket' = '1'")
                        .run(
                                "INSERT INTO lake.db.totals VALUES ('d1', 1, 'Ada', 100), ('d2', 1, 'Bo', 100)",
                                """
                CREATE TABLE totals WITH ('connector' = 'merge', 'merge.columns.total' = 'INCREMENT',
                  'merge.on-miss' = '%s', 'target.scan.partitions' = 'max_pt()', 'target.table' = 'lake.db.totals',
                  'target.catalog.type' = 'paimon', 'target.catalog.warehouse' = '%s'
                ) LIKE lake.db.totals (EXCLUDING OPTIONS)"""
                                        .formatted(onMiss, folder.toUri()),
                                "INSERT INTO totals (dt, id, total) VALUES ('d1', 1, 1), ('d2', 1, 1)");

        assertThat(session.rows("SELECT * FROM lake.db.totals"))
                .containsExactlyInAnyOrder("d1|1|Ada|101", "d2|1|Bo|101");
    }

    @Test
    void theDeleteOfAKeyThatStateLacksMeetsTheTablesConstraintsAndItsSequence() throws Exception {
        Session session =
                lake(
                                "(id BIGINT PRIMARY KEY NOT ENFORCED, name STRING NOT NULL, ts BIGINT NOT NULL)",
                                "'sequence.field' = 'ts'")
                        .run("INSERT INTO lake.db.totals VALUES (1, 'Ada', 20), (2, 'Bo', 20)");

        flink.streaming()
                .run(
                        """
                CREATE TABLE totals (
                  id BIGINT PRIMARY KEY NOT ENFORCED, name STRING, ts BIGINT NOT NULL, gone BOOLEAN
                ) WITH ('connector' = 'merge', 'merge.delete-column' = 'gone', 'merge.comparison-columns' = 'ts',
                  'merge.ordering' = 'arrival', 'merge.state-ttl' = '1 h', 'merge.preload' = 'never', %s)"""
                                .formatted(path()),
                        "INSERT INTO totals (id, ts, gone) VALUES (1, 30, true)");

        assertThat(session.rows("SELECT * FROM lake.db.totals")).containsExactly("2|Bo|20");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'changelog-producer' = 'full-compaction' | lags behind the rows",
                "'deletion-vectors.enabled' = 'true', 'write-only' = 'true' | once it has been compacted"
            })
    void lookupsThatWouldLagAreRefused(String options, String cause) throws Exception {
        Session session =
                lake(TargetContract.COLUMNS, options)
                        .run(Totals.table(path(), "'merge.on-miss' = 'lookup'"));

        assertThat(session.refusal("INSERT INTO totals VALUES (1, 'Ada', 1)"))
                .contains(cause, "'merge.on-miss'");
    }

    @Tag("slow")
    @Test
    void aRowWaitsForAColumnThatOnlyPaimonRequires() throws Exception {
        Session session =
                lake(
                                "(id BIGINT PRIMARY KEY NOT ENFORCED, name STRING NOT NULL, total BIGINT)",
                                "'bucket' = '1'")
                        .run(
                                Totals.table(path()),
                                "INSERT INTO totals VALUES (1, CAST(NULL AS STRING), 1), (2, CAST(NULL AS STRING), 1), (1, 'Ada', 2)");

        assertThat(session.rows("SELECT * FROM totals")).containsExactly("1|Ada|3");
    }

    private Session lake(String columns, String options) throws Exception {
        return flink.batch()
                .run(
                        catalog(folder),
                        "CREATE DATABASE lake.db",
                        "CREATE TABLE lake.db.totals " + columns + " WITH (" + options + ")");
    }

    private String path() {
        return "'target.connector' = 'paimon', 'target.path' = '"
                + folder.resolve("db.db/totals").toUri()
                + "'";
    }
}
