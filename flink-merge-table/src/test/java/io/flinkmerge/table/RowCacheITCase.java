package io.flinkmerge.table;

import io.flinkmerge.internal.store.RowStore;
import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.test.junit5.InjectMiniCluster;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.testutils.logging.LoggerAuditingExtension;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.event.Level;

import java.nio.file.Path;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

/** The row cache, with the memory and the checkpoints of a real job. */
class RowCacheITCase {

    private static final int KEYS = 300;

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster();

    @RegisterExtension
    final LoggerAuditingExtension log = new LoggerAuditingExtension(RowStore.class, Level.INFO);

    private final TestTable source = TestTable.unbounded();
    private final TestTable target = TestTable.of();
    private String backend = "rocksdb";
    private String checkpoint;
    private int jobs;

    @TempDir Path folder;

    /** Heap timers take the raw keyed state that otherwise holds the cached rows. */
    @Test
    void checkpointsRestoreWhateverHoldsTheirRawState(@InjectMiniCluster MiniCluster cluster)
            throws Exception {
        addOneToEachKey(cluster, 2, "ROCKSDB");
        assertThat(log.getMessages())
                .hasSize(2)
                .allMatch(
                        message ->
                                message.endsWith("in 128 MB of managed memory and 64 MB of heap."));
        addOneToEachKey(cluster, 3, "HEAP");
        assertThat(log.getMessages())
                .last()
                .asString()
                .endsWith("in 0 MB of managed memory and 64 MB of heap.");
        addOneToEachKey(cluster, 1, "ROCKSDB");
        addOneToEachKey(cluster, 2, "ROCKSDB");

        assertThat(target.rowsByKey(0)).hasSize(KEYS).allMatch(row -> row.getField(1).equals(4));
    }

    @Test
    void theHeapBackendsCheckpointsHoldTheCachedRows(@InjectMiniCluster MiniCluster cluster)
            throws Exception {
        backend = "hashmap";
        for (int parallelism : new int[] {2, 3, 1}) {
            addOneToEachKey(cluster, parallelism, "HEAP");
        }

        assertThat(log.getMessages())
                .hasSize(6)
                .allMatch(
                        message ->
                                message.endsWith("in 256 MB of managed memory and 0 MB of heap."));
        assertThat(target.rowsByKey(0)).hasSize(KEYS).allMatch(row -> row.getField(1).equals(3));
    }

    private void addOneToEachKey(MiniCluster cluster, int parallelism, String timers)
            throws Exception {
        SqlSession sql =
                new SqlSession(
                        "parallelism.default",
                        String.valueOf(parallelism),
                        "state.backend.type",
                        backend,
                        "state.backend.rocksdb.timer-service.factory",
                        timers,
                        "execution.checkpointing.interval",
                        "1 h",
                        "execution.checkpointing.dir",
                        folder.toUri().toString(),
                        "execution.checkpointing.externalized-checkpoint-retention",
                        "RETAIN_ON_CANCELLATION");
        if (checkpoint != null) {
            sql.tables().getConfig().set("execution.state-recovery.path", checkpoint);
        }
        IntStream.range(0, KEYS).forEach(key -> source.add(Row.of(key, 1)));
        sql.table("s", "k INT, n INT", source);
        sql.create(
                "t",
                "k INT, n INT, PRIMARY KEY (k) NOT ENFORCED",
                "'connector' = 'merge', 'merge.preload' = 'never', 'merge.columns.n' = 'INCREMENT'",
                target.options("target."));
        JobID job =
                sql.start("INSERT INTO t SELECT * FROM s").getJobClient().orElseThrow().getJobID();
        int writes = ++jobs * KEYS;
        SqlSession.eventually(() -> target.changelog().size() >= writes);
        CommonTestUtils.waitForAllTaskRunning(cluster, job, false);
        checkpoint = cluster.triggerCheckpoint(job).get();
        cluster.cancelJob(job).get();
        cluster.requestJobResult(job).get();
    }
}
