package io.flinkmerge.launcher;

import io.flinkmerge.launcher.Shell.Outcome;

import org.apache.flink.table.functions.ScalarFunction;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.file.Files;
import java.util.concurrent.CompletableFuture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

class LauncherITCase extends LauncherTestBase {
    private static final String TOTALS =
            """
            SET 'flink-merge.variables' = 'true';
            SET 'execution.runtime-mode' = 'batch';
            CREATE TABLE totals (id INT, total INT, PRIMARY KEY (id) NOT ENFORCED) WITH (
              'connector' = 'paimon', 'path' = '${scratch.dir}/totals', 'auto-create' = 'true', 'bucket' = '1');
            CREATE TEMPORARY VIEW amounts (id, amount) AS VALUES (1, 7);
            """;

    @Test
    void anInsertIsAwaitedAndMayUseAFunctionFromAJar() throws Exception {
        Files.writeString(folder.resolve("numbers.csv"), "1\n20\n");

        Outcome outcome =
                run(
                        """
                        SET 'flink-merge.variables' = 'true';
                        CREATE FUNCTION twice AS 'Twice';
                        CREATE TABLE numbers (n INT) WITH (
                          'connector' = 'filesystem', 'format' = 'csv', 'path' = '${script.dir}/numbers.csv');
                        CREATE TABLE doubled (n INT) WITH (
                          'connector' = 'filesystem', 'format' = 'json', 'path' = '${scratch.dir}/doubled');
                        INSERT INTO doubled SELECT twice(n) FROM numbers;
                        SET 'execution.runtime-mode' = 'batch';
                        SET 'parallelism.default' = '4';
                        SELECT SUM(n) AS total FROM doubled
                        """);

        assertThat(outcome).as(ERR.toString(UTF_8)).isEqualTo(Outcome.DONE);
        assertThat(OUT.toString(UTF_8)).startsWith("Finished in").contains("|    42 |");
    }

    @Test
    void eachMergeTableIsSummedUpByReasonOverItsSubtasks() throws Exception {
        run(
                """
                SET 'state.backend.type' = 'rocksdb';
                SET 'parallelism.default' = '3';
                CREATE TABLE docs (id INT, doc STRING, version INT, PRIMARY KEY (id) NOT ENFORCED) WITH (
                  'connector' = 'merge', 'target.connector' = 'blackhole', 'merge.preload' = 'never',
                  'merge.columns.doc' = 'MERGE_JSON', 'merge.comparison-columns' = 'version', 'merge.trace-keys' = '77',
                  'merge.on-error' = 'keep-incoming');
                CREATE TABLE ids (id INT, n INT, PRIMARY KEY (id) NOT ENFORCED) WITH (
                  'connector' = 'merge', 'target.connector' = 'blackhole', 'merge.preload' = 'never');
                CREATE TABLE numbers (n INT) WITH (
                  'connector' = 'datagen', 'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '2000');
                EXECUTE STATEMENT SET BEGIN
                  INSERT INTO docs SELECT n, IF(n <= 30, 'broken', '{}'), IF(n > 1500, CAST(NULL AS INT), 1) FROM numbers;
                  INSERT INTO ids SELECT MOD(n, 10), 1 FROM numbers;
                END;
                """);

        assertThat(OUT.toString(UTF_8))
                .as(ERR.toString(UTF_8))
                .startsWith(
                        """
                        Merge[docs]: 1,500 applied, 0 unchanged, 500 rejected
                          Rows: 1,500 inserted, 0 updated, 0 deleted
                          INVALID_JSON: 30
                          MISSING_COMPARISON: 500
                        Merge[ids]: 10 applied, 1,990 unchanged, 0 rejected
                          Rows: 10 inserted, 0 updated, 0 deleted
                        Finished in\
                        """);
        assertThat(ERR.toString(UTF_8)).containsOnlyOnce("Key {\"id\":77}: +I");
    }

    @Test
    void mergeSeesTheSessionsViewsAndFunctionsAloneAndInStatementSets() throws Exception {
        String merge =
                """
                merge into totals t using amounts s on t.id = s.id
                when matched then update set total = t.total + twice(s.amount)
                when not matched then insert (id, total) values (s.id, twice(s.amount));
                """;

        Outcome outcome =
                run(
                        TOTALS
                                + "CREATE TEMPORARY FUNCTION twice AS 'Twice';"
                                + merge
                                + ("EXECUTE STATEMENT SET BEGIN INSERT INTO nowhere VALUES (1);"
                                        + merge
                                        + "END;")
                                + ("BEGIN STATEMENT SET;"
                                        + merge
                                        + "INSERT INTO nowhere VALUES (1); END;")
                                + ("EXPLAIN ESTIMATED_COST " + merge)
                                + "SELECT total FROM totals;");

        assertThat(outcome).as(ERR.toString(UTF_8)).isEqualTo(Outcome.DONE);
        assertThat(OUT.toString(UTF_8))
                .containsSubsequence(
                        "1 applied", "1 applied", "1 applied", "cumulative cost", "|    42 |");
    }

    @Test
    void aMergeAfterWithCountsItsRows() throws Exception {
        String merge =
                """
                WITH c (id, total, totl) AS (VALUES (1, 0, 0), (2, 5, 0), (3, 5, 0), (4, 1, 0), (5, 1, 0), (6, 1, 0))
                MERGE INTO totals t USING c ON t.id = c.id
                WHEN MATCHED AND c.total = 0 THEN DELETE
                WHEN MATCHED THEN UPDATE SET *
                WHEN NOT MATCHED THEN INSERT *;
                """;

        Outcome outcome =
                run(
                        TOTALS
                                + "INSERT INTO totals VALUES (1, 1), (2, 1), (3, 1);"
                                + merge
                                + "EXPLAIN "
                                + merge);

        assertThat(outcome).as(ERR.toString(UTF_8)).isEqualTo(Outcome.DONE);
        assertThat(OUT.toString(UTF_8))
                .containsSubsequence(
                        "  Rows: 3 inserted, 2 updated, 1 deleted\n", "Optimized Execution Plan");
    }

    @Test
    void aWarningAtPlanningIsPrintedOnce() throws Exception {
        run(
                """
                SET 'flink-merge.variables' = 'true';
                CREATE TABLE latest (id INT PRIMARY KEY NOT ENFORCED, n INT) WITH (
                  'connector' = 'merge', 'target.connector' = 'paimon', 'merge.state-ttl' = '1 h',
                  'target.path' = '${scratch.dir}/latest', 'target.auto-create' = 'true', 'target.bucket' = '1');
                EXPLAIN INSERT INTO latest VALUES (1, 1);
                """);

        assertThat(ERR.toString(UTF_8))
                .startsWith("Warning: ")
                .contains("no row expires")
                .hasLineCount(1);
    }

    @Tag("slow")
    @Test
    void icebergLoadsFromAJarAndItsCatalogTakesNoMergeTable() throws Exception {
        Outcome outcome =
                run(
                        """
                SET 'flink-merge.variables' = 'true';
                SET 'execution.runtime-mode' = 'batch';
                CREATE CATALOG ice WITH ('type' = 'iceberg', 'catalog-type' = 'hadoop', 'warehouse' = '${scratch.dir}/ice');
                CREATE DATABASE ice.db;
                CREATE TABLE ice.db.t (n INT);
                INSERT INTO ice.db.t VALUES (42);
                SELECT n FROM ice.db.t;
                CREATE TABLE ice.db.m (k INT PRIMARY KEY NOT ENFORCED) WITH ('connector' = 'merge', 'target.connector' = 'print');
                """);

        assertThat(OUT.toString(UTF_8)).as(ERR.toString(UTF_8)).contains("| 42 |");
        assertThat(outcome).isEqualTo(Outcome.FAILED);
        assertThat(ERR.toString(UTF_8)).contains("line 8", "m would never merge");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "EXECUTE STATEMENT SET BEGIN %s; END"})
    void aMergeHintOnAnotherTableIsRefused(String form) throws Exception {
        String insert =
                "INSERT INTO totals /*+ OPTIONS('merge.columns.total' = 'INCREMENT') */ VALUES (1, 1)";

        assertThat(run(TOTALS + form.formatted(insert))).isEqualTo(Outcome.FAILED);
        assertThat(ERR.toString(UTF_8)).contains("totals is no merge table");
    }

    /** Fails twice, as Flink's JDBC sink does after the database has refused a row. */
    public static final class Refuse extends ScalarFunction {
        private static final long serialVersionUID = 1L;

        public int eval(int n) {
            throw new IllegalStateException("The database refuses " + n);
        }

        @Override
        public void close() {
            throw new IllegalStateException("The database refuses 1");
        }

        @Override
        public boolean isDeterministic() {
            return false;
        }
    }

    @Test
    void aFailureThatEndsTheTaskManagerIsShownAndTheNextJobRuns() throws Exception {
        run(
                "CREATE FUNCTION refuse AS '%s'; INSERT INTO nowhere SELECT refuse(n) FROM (VALUES 1, 2) v (n)"
                        .formatted(Refuse.class.getName()));

        assertThat(ERR.toString(UTF_8))
                .contains("The database refuses 1")
                .doesNotContain("shutting down");
        assertThat(run("INSERT INTO nowhere VALUES (1)"))
                .as(ERR.toString(UTF_8))
                .isEqualTo(Outcome.DONE);
    }

    @Test
    void aMistakeInAMergeIsReportedAtItsLineInTheScript() throws Exception {
        Outcome outcome =
                run(
                        TOTALS
                                + """
                                EXECUTE STATEMENT SET BEGIN
                                  MERGE INTO totals t USING amounts s ON t.id = s.id
                                  WHEN MATCHED THEN UPDATE SET total = s.amuont;
                                END;
                                """);

        assertThat(outcome).isEqualTo(Outcome.FAILED);
        assertThat(ERR.toString(UTF_8)).contains("amuont").containsIgnoringCase("line 8, column");
    }

    @Test
    void aSemicolonMissingBeforeAMergeIsPointedOut() throws Exception {
        assertThat(run("SHOW TABLES\nMERGE INTO t USING s ON a WHEN MATCHED THEN DELETE;"))
                .isEqualTo(Outcome.FAILED);

        assertThat(ERR.toString(UTF_8)).contains("Is a semicolon missing before it?");
    }

    @Test
    void stringsAreLeftAloneUnlessAScriptAsksForVariables() throws Exception {
        run("SET 'note' = '${script.dir}'; SET;");

        assertThat(OUT.toString(UTF_8)).containsPattern("note \\| +\\$\\{script.dir} \\|");
    }

    @Test
    void kafkaAndPostgresTablesCanBePlanned() throws Exception {
        Outcome outcome =
                run(
                        """
                        CREATE TABLE topic (n INT) WITH (
                          'connector' = 'kafka', 'topic' = 't', 'format' = 'json',
                          'properties.bootstrap.servers' = 'localhost:9092', 'scan.startup.mode' = 'earliest-offset');
                        CREATE TABLE pg (n INT) WITH (
                          'connector' = 'jdbc', 'url' = 'jdbc:postgresql://localhost/db', 'table-name' = 't');
                        EXPLAIN INSERT INTO pg SELECT * FROM topic;
                        """);

        assertThat(outcome).as(ERR.toString(UTF_8)).isEqualTo(Outcome.DONE);
        assertThat(OUT.toString(UTF_8)).contains("Optimized Execution Plan");
    }

    @Test
    void aMistakeIsReportedAtItsLineAndStopsTheScript() throws Exception {
        assertThat(run("-- one\n\nSELECT\n  m FROM nowhere;\nSHOW TABLES;"))
                .isEqualTo(Outcome.FAILED);

        assertThat(OUT.toString(UTF_8)).isEmpty();
        assertThat(ERR.toString(UTF_8))
                .contains("test.sql, line 3:", "line 4, column 3", "Column 'm' not found")
                .endsWith("Full log: the.log\n")
                .hasLineCount(3);
    }

    @Test
    void aStatementSetThatIsNeverEndedFailsTheScript() throws Exception {
        assertThat(run("BEGIN STATEMENT SET; INSERT INTO nowhere VALUES (1);"))
                .isEqualTo(Outcome.FAILED);

        assertThat(ERR.toString(UTF_8)).contains("BEGIN STATEMENT SET has no END");
    }

    @Test
    void aScriptWithoutStatementsIsPointedOut() throws Exception {
        assertThat(run("-- nothing yet")).isEqualTo(Outcome.DONE);

        assertThat(ERR.toString(UTF_8)).endsWith("test.sql holds no statements.\n");
    }

    @Test
    void aSyntaxErrorDoesNotListEveryKeyword() throws Exception {
        assertThat(run("SELECT 1 + FROM t;")).isEqualTo(Outcome.FAILED);

        assertThat(ERR.toString(UTF_8)).contains("Encountered", "line 1, column").hasLineCount(3);
    }

    @Test
    void anUnknownConnectorPointsToTheJarOption() throws Exception {
        run("CREATE TABLE t (n INT) WITH ('connector' = 'mongodb'); SELECT * FROM t;");

        assertThat(ERR.toString(UTF_8)).contains("'mongodb'", "add its jar with --jar");
    }

    @Test
    void aJobThatFailsInTheBackgroundFailsTheScriptThoughCheckpointsAreOn() throws Exception {
        Outcome outcome =
                run(
                        """
                        SET 'table.dml-sync' = 'false';
                        SET 'execution.checkpointing.interval' = '1 s';
                        INSERT INTO nowhere SELECT CAST(s AS INT) FROM (VALUES ('1'), ('x')) AS t (s);
                        """);

        assertThat(outcome).isEqualTo(Outcome.FAILED);
        assertThat(ERR.toString(UTF_8)).contains("NumberFormatException: For input string: 'x'");
    }

    @Test
    void aJobThatFailsCountsNoRows() throws Exception {
        String script =
                """
                CREATE TABLE t (id INT PRIMARY KEY NOT ENFORCED, doc STRING) WITH (
                  'connector' = 'merge', 'merge.columns.doc' = 'MERGE_JSON',
                  'target.connector' = 'blackhole');
                INSERT INTO t VALUES (1, '{}'), (2, '{');
                """;

        assertThat(run(script)).isEqualTo(Outcome.FAILED);
        assertThat(OUT.toString(UTF_8)).doesNotContain("applied", "Rows");
        assertThat(ERR.toString(UTF_8)).contains("INVALID_JSON");
    }

    @Test
    void aQueryThatMeetsBadDataQuotesTheRecordAndNamesTheField() throws Exception {
        Files.writeString(folder.resolve("bad.jsonl"), "{\"n\": 1}\n{\"n\": \"n/a\"}\n");

        Outcome outcome =
                run(
                        """
                        SET 'flink-merge.variables' = 'true';
                        CREATE TABLE t (n INT) WITH (
                          'connector' = 'filesystem', 'format' = 'json', 'path' = '${script.dir}/bad.jsonl');
                        SELECT * FROM t;
                        """);

        assertThat(outcome).isEqualTo(Outcome.FAILED);
        assertThat(ERR.toString(UTF_8)).contains("{\"n\": \"n/a\"}", "at field: n");
    }

    @Test
    void anEndlessInsertShowsItsProgressUntilItIsInterrupted() throws Exception {
        CompletableFuture<Void> pressing = interruptWhenShown("running: [1-9]\\d* applied");

        Outcome outcome =
                run(
                        """
                        CREATE TABLE ticks (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '50');
                        CREATE TABLE latest (id INT, n INT, PRIMARY KEY (id) NOT ENFORCED) WITH (
                          'connector' = 'merge', 'target.connector' = 'blackhole', 'merge.preload' = 'never');
                        INSERT INTO latest SELECT 1, n FROM ticks;
                        """);

        assertThat(outcome).as(ERR.toString(UTF_8)).isEqualTo(Outcome.INTERRUPTED);
        pressing.join();
        assertThat(OUT.toString(UTF_8)).containsSubsequence("Merge[latest]: ", "Cancelled after");
        assertThat(ERR.toString(UTF_8)).isEmpty();
    }
}
