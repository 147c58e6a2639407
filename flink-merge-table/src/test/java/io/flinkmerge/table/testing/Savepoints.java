package io.flinkmerge.table.testing;

import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.table.api.TableResult;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Stops jobs with a savepoint, and opens sessions that start from the last one. */
public final class Savepoints {

    private final MiniCluster cluster;
    private final Path directory;
    private final String backend;
    private String last;

    public Savepoints(MiniCluster cluster, Path directory, String backend) {
        this.cluster = cluster;
        this.directory = directory;
        this.backend = backend;
    }

    public SqlSession session(String... settings) {
        List<String> all = new ArrayList<>(List.of("state.backend.type", backend));
        if (last != null) {
            all.addAll(List.of("execution.state-recovery.path", last));
        }
        all.addAll(List.of(settings));
        return new SqlSession(all.toArray(String[]::new));
    }

    /** Stops the job once the target has been sent so many changes. */
    public void stop(TableResult running, TestTable target, int changes) throws Exception {
        JobClient job = running.getJobClient().orElseThrow();
        CommonTestUtils.waitForAllTaskRunning(cluster, job.getJobID(), true);
        SqlSession.eventually(() -> target.changelog().size() >= changes);
        last =
                job.stopWithSavepoint(
                                false, directory.toUri().toString(), SavepointFormatType.CANONICAL)
                        .get();
    }
}
