package io.flinkmerge.launcher;

import io.flinkmerge.launcher.Shell.Outcome;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

import javax.tools.ToolProvider;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** Scripts on one cluster in this process. */
@Timeout(300)
class LauncherITCase {
    private static final ByteArrayOutputStream OUT = new ByteArrayOutputStream();
    private static final ByteArrayOutputStream ERR = new ByteArrayOutputStream();
    private static final ByteArrayOutputStream LIVE = new ByteArrayOutputStream();

    private static final String TOTALS =
            """
            SET 'flink-merge.variables' = 'true';
            SET 'execution.runtime-mode' = 'batch';
            CREATE TABLE totals (id INT, total INT, PRIMARY KEY (id) NOT ENFORCED) WITH (
              'connector' = 'paimon', 'path' = '${scratch.dir}/totals', 'auto-create' = 'true', 'bucket' = '1');
            CREATE TEMPORARY VIEW amounts (id, amount) AS VALUES (1, 7);
            """;

    private static Path folder;
    private static Interrupts interrupts;
    private static Launcher launcher;

    @BeforeAll
    static void start(@TempDir Path temporary) throws Exception {
        folder = Files.createDirectory(temporary.resolve("it's a folder"));
        Path init =
                Files.writeString(
                        folder.resolve("init.sql"),
                        "CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole')");
        Arguments arguments =
                Arguments.parse("--init", init.toString(), "--jar", functionJar().toString());
        Screen screen =
                new Screen(print(OUT), print(ERR), new LiveLine(print(LIVE)), Path.of("the.log"));
        interrupts = new Interrupts();
        launcher = new Launcher(arguments, folder, screen, interrupts);
    }

    @AfterAll
    static void stop() {
        launcher.close();
    }

    @BeforeEach
    void clearTheScreen() {
        List.of(OUT, ERR, LIVE).forEach(ByteArrayOutputStream::reset);
        interrupts.dismiss();
    }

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
                  'connector' = 'merge', 'target.connector' = 'blackhole',
                  'merge.columns.doc' = 'MERGE_JSON', 'merge.comparison-columns' = 'version');
                CREATE TABLE ids (id INT, n INT, PRIMARY KEY (id) NOT ENFORCED) WITH (
                  'connector' = 'merge', 'target.connector' = 'blackhole');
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
                          INVALID_JSON: 30
                          MISSING_COMPARISON: 500
                        Merge[ids]: 10 applied, 1,990 unchanged, 0 rejected
                        Finished in\
                        """);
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
                          'connector' = 'merge', 'target.connector' = 'blackhole');
                        INSERT INTO latest SELECT 1, n FROM ticks;
                        """);

        assertThat(outcome).as(ERR.toString(UTF_8)).isEqualTo(Outcome.INTERRUPTED);
        pressing.join();
        assertThat(OUT.toString(UTF_8)).containsSubsequence("Merge[latest]: ", "Cancelled after");
        assertThat(ERR.toString(UTF_8)).isEmpty();
    }

    private static CompletableFuture<Void> interruptWhenShown(String pattern) {
        return CompletableFuture.runAsync(
                () -> {
                    while (!LIVE.toString(UTF_8).matches("(?s).*" + pattern + ".*")) {
                        LockSupport.parkNanos(50_000_000);
                    }
                    interrupts.interrupt();
                });
    }

    private static Outcome run(String sql) throws Exception {
        return launcher.run(
                List.of(Script.read(Files.writeString(folder.resolve("test.sql"), sql))));
    }

    private static PrintStream print(ByteArrayOutputStream bytes) {
        return new PrintStream(bytes, true, UTF_8);
    }

    /** A jar with a function that is not on this test's class path. */
    private static Path functionJar() throws IOException {
        Path source =
                Files.writeString(
                        folder.resolve("Twice.java"),
                        """
                        public class Twice extends org.apache.flink.table.functions.ScalarFunction {
                            public Integer eval(Integer n) { return 2 * n; }
                        }
                        """);
        assertThat(
                        ToolProvider.getSystemJavaCompiler()
                                .run(null, null, null, "-proc:none", source.toString()))
                .isZero();
        Path jar = folder.resolve("twice.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new JarEntry("Twice.class"));
            Files.copy(folder.resolve("Twice.class"), out);
        }
        return jar;
    }
}
