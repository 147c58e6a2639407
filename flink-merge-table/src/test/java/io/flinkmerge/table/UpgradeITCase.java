package io.flinkmerge.table;

import io.flinkmerge.table.testing.Savepoints;
import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.test.junit5.InjectMiniCluster;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;

import static org.apache.flink.types.RowKind.INSERT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** Restores savepoints of SQL jobs after their tables have changed. */
@Tag("slow")
class UpgradeITCase {

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster();

    private static final String KEY = ", PRIMARY KEY (k) NOT ENFORCED";
    private static final String COUNTS = "'merge.columns.n' = 'INCREMENT'";
    private static final String[] CHECKPOINTING = {"execution.checkpointing.interval", "200 ms"};
    private static final String INSERT = "INSERT INTO t SELECT * FROM events";

    @TempDir Path directory;

    private final TestTable events = TestTable.unbounded();
    private MiniCluster cluster;

    @BeforeEach
    void findCluster(@InjectMiniCluster MiniCluster running) {
        cluster = running;
    }

    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void everythingButTheKeyChangesWhileEventsWait(String backend) throws Exception {
        Savepoints savepoints = new Savepoints(cluster, directory, backend);
        String common =
                "'merge.comparison-columns' = 'ts', 'merge.delete-column' = 'del', 'merge.columns.doc' = 'MERGE_JSON'";
        String ordered = common + ", 'merge.ordering' = 'watermark', " + COUNTS;
        String columns = "k INT, n INT, doc STRING, gone STRING, ts BIGINT, del BOOLEAN";
        events.add(
                Row.of(1, 1, "{\"a\":1,\"b\":{}}", "x", 10L, null),
                Row.of(2, null, null, null, 10L, true));
        LongStream.range(100, 110).forEach(time -> events.add(Row.of(1, 1, null, "y", time, null)));
        events.add(Row.of(3, 1, null, null, 1L, null));
        SqlSession first = timed(savepoints.session(CHECKPOINTING), columns);
        TestTable target =
                first.mergeTable("t", columns + KEY, ordered, "'merge.cache-size' = '1 kb'");
        savepoints.stop(first.start(INSERT), target, 2);

        String widened =
                "del BOOLEAN, ts BIGINT, fresh STRING, doc STRING, n DECIMAL(12, 1), k INT";
        String uid = "'merge.uid' = 'merge:default_catalog.default_database.t'";
        String insert = "INSERT INTO renamed SELECT * FROM events";
        TestTable rejects = TestTable.of();
        events.add(
                Row.of(null, 9L, "stale", null, null, 2),
                Row.of(null, 160L, "f", "{\"a\":null}", null, 1));
        SqlSession second = timed(savepoints.session("parallelism.default", "3"), widened);
        target =
                second.mergeTable(
                        "renamed",
                        widened + KEY,
                        ordered,
                        uid,
                        rejects.options("rejects."),
                        "'merge.families.f.columns' = 'fresh'",
                        "'merge.json.mode' = 'merge-patch'",
                        "'merge.state-ttl' = '1 h'");
        savepoints.stop(second.start(insert), target, 10);
        assertThat(target.rowsByKey(4))
                .containsExactly(
                        Row.of(109L, null, "{\"a\":1,\"b\":{}}", new BigDecimal("11.0"), 1));
        assertThat(rejects.changelog()).map(row -> row.getField(0)).containsExactly("STALE");

        events.add(Row.of(null, 170L, null, null, BigDecimal.TEN, 1)).close();
        SqlSession third = timed(savepoints.session("parallelism.default", "1"), widened);
        target =
                third.mergeTable(
                        "renamed", widened + KEY, common, uid, "'merge.columns.n' = 'MAX'");
        third.insert(insert);
        assertThat(target.rowsByKey(4))
                .containsExactly(
                        Row.of(170L, "f", "{\"a\":null,\"b\":{}}", new BigDecimal("11.0"), 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"hashmap", "rocksdb"})
    void aRefusedRestoreNamesTheColumnAndLeavesTheSavepointWhole(String backend) throws Exception {
        Savepoints savepoints = new Savepoints(cluster, directory, backend);
        events.add(Row.of(1, 1));
        SqlSession first = counted(savepoints.session());
        TestTable target = first.mergeTable("t", "k INT, n BIGINT" + KEY, COUNTS);
        savepoints.stop(first.start(INSERT), target, 1);
        events.add(Row.of(1, 2)).close();

        Map.of(
                        "k INT, n INT",
                        "column 'n' was BIGINT and is now INT",
                        "k BIGINT, n BIGINT",
                        "the primary key was ('k' INT) and is now ('k' BIGINT)")
                .forEach(
                        (columns, message) -> {
                            SqlSession refused = counted(savepoints.session());
                            refused.mergeTable("t", columns + KEY, COUNTS);
                            assertThatThrownBy(() -> refused.insert(INSERT))
                                    .rootCause()
                                    .hasMessageContaining(message);
                        });

        SqlSession last = counted(savepoints.session());
        target = last.mergeTable("t", "k INT, n BIGINT" + KEY, COUNTS);
        last.insert(INSERT);
        assertThat(target.rowsByKey(0)).containsExactly(Row.of(1, 3L));
    }

    @ParameterizedTest
    @CsvSource({"always, never, rocksdb", "never, always, hashmap", "always, always, hashmap"})
    void aNewTargetIsNotPreloadedOverRestoredState(String before, String after, String backend)
            throws Exception {
        Savepoints savepoints = new Savepoints(cluster, directory, backend);
        events.add(Row.of(1, 1));
        SqlSession first = counted(savepoints.session(CHECKPOINTING));
        TestTable old = first.mergeTable("t", "k INT, n INT" + KEY, COUNTS, preload(before));
        savepoints.stop(first.start(INSERT), old, 1);

        events.add(Row.of(1, 2), Row.of(2, 5)).close();
        SqlSession second = counted(savepoints.session(CHECKPOINTING));
        TestTable target =
                second.mergeTable(
                        "t",
                        "k INT, n INT" + KEY,
                        COUNTS,
                        preload(after),
                        "'merge.on-miss' = 'new-row'",
                        "'target.sink' = 'FUNCTION'");
        target.add(Row.of(1, 100), Row.of(2, 100));
        second.insert(INSERT);

        assertThat(target.rowsByKey(0)).containsExactly(Row.of(1, 3), Row.of(2, 5));
    }

    /** Flink numbers sources by their place in the job, and the preload is one of them. */
    @Test
    void aStatementSetNeedsACompiledPlanToGainAPreload() throws Exception {
        TestTable more = TestTable.unbounded(Row.of(1, 10));
        events.add(Row.of(1, 1));
        String inserts =
                "STATEMENT SET BEGIN INSERT INTO t (k, n) SELECT * FROM events; INSERT INTO t (k, m) SELECT * FROM more; END";
        Map<String, Savepoints> jobs =
                Map.of(
                        "EXECUTE " + inserts,
                        new Savepoints(cluster, directory, "hashmap"),
                        "COMPILE AND EXECUTE PLAN '"
                                + directory.resolve("plan.json")
                                + "' FOR "
                                + inserts,
                        new Savepoints(cluster, directory, "hashmap"));
        for (var job : jobs.entrySet()) {
            SqlSession first = counted(job.getValue().session());
            first.table("more", "k INT, m INT", more);
            TestTable target =
                    first.mergeTable("t", "k INT, n INT, m INT" + KEY, COUNTS, preload("never"));
            job.getValue().stop(first.tables().executeSql(job.getKey()), target, 2);
        }
        events.add(Row.of(1, 2)).close();
        more.close();

        for (var job : jobs.entrySet()) {
            SqlSession second = counted(job.getValue().session());
            second.table("more", "k INT, m INT", more);
            TestTable target =
                    second.mergeTable("t", "k INT, n INT, m INT" + KEY, COUNTS, preload("always"));
            if (job.getKey().startsWith("COMPILE")) {
                second.tables().executeSql(job.getKey()).await();
                assertThat(target.rowsByKey(0)).containsExactly(Row.of(1, 3, 10));
            } else {
                assertThatThrownBy(() -> second.tables().executeSql(job.getKey()).await())
                        .hasStackTraceContaining("Cannot map checkpoint/savepoint state");
            }
        }
    }

    @Test
    void mergeOnReadRestoresWithAWiderColumnFromANewPlan() throws Exception {
        Savepoints savepoints = new Savepoints(cluster, directory, "rocksdb");
        events.add(Row.of(1, 1));
        TestTable out = TestTable.of();
        savepoints.stop(mergeOnRead(savepoints.session(), "INT", out), out, 1);

        events.add(Row.of(1, 2L)).close();
        mergeOnRead(savepoints.session(), "BIGINT", out).await();

        assertThat(out.rowsByKey(0)).containsExactly(Row.of(1, 3L));
    }

    @Test
    void aCompiledBatchPlanPreloadsAndMergesInAnotherSession() throws Exception {
        Path plan = directory.resolve("batch.json");
        events.add(Row.of(1, 1), Row.of(1, 2)).close();
        SqlSession compiling = counted(SqlSession.batch());
        compiling.mergeTable("t", "k INT, n INT, m INT" + KEY, COUNTS);
        compiling
                .tables()
                .executeSql(
                        "COMPILE PLAN '"
                                + plan
                                + "' FOR INSERT INTO t (k, n) SELECT * FROM events");

        SqlSession executing = counted(SqlSession.batch());
        TestTable target =
                executing
                        .mergeTable(
                                "t",
                                "k INT, n INT, m INT" + KEY,
                                COUNTS,
                                "'merge.columns.m' = 'FORCE_OVERWRITE'")
                        .add(Row.of(1, 10, 7));
        executing.tables().executeSql("EXECUTE PLAN '" + plan + "'").await();

        assertThat(target.rowsByKey(0)).containsExactly(Row.of(1, 13, 7));
    }

    private TableResult mergeOnRead(SqlSession session, String type, TestTable out) {
        String schema = "k INT, n " + type + KEY;
        session.create("t", schema, "'connector' = 'merge'", events.options("source."), COUNTS);
        session.table("o", schema, out);
        return session.tables().compilePlanSql("INSERT INTO o SELECT * FROM t").execute();
    }

    private SqlSession counted(SqlSession session) {
        session.table("events", "k INT, n INT", events);
        return session;
    }

    private SqlSession timed(SqlSession session, String columns) {
        session.table("events", columns, events, "'time-column' = 'ts', 'watermark-delay' = '50'");
        return session;
    }

    private static String preload(String mode) {
        return "'merge.preload' = '" + mode + "'";
    }
}
