package io.flinkmerge.table.failure;

import io.flinkmerge.table.testing.SqlSession;

import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionGraph;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.util.function.FunctionUtils;
import org.apache.flink.util.function.SupplierWithException;

import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A job on the cluster, as an operator of Flink sees and steers it. */
record RunningJob(JobID id, MiniCluster cluster, InMemoryReporter metrics) {

    /** Waits until the condition holds, and throws the job's failure if that comes first. */
    void await(SupplierWithException<Boolean, Exception> condition) throws Exception {
        BooleanSupplier holds =
                FunctionUtils.uncheckedSupplier(
                                () -> {
                                    if (cluster.getJobStatus(id).get() == JobStatus.FAILED) {
                                        awaitEnd();
                                    }
                                    return condition.get();
                                })
                        ::get;
        SqlSession.eventually(holds);
    }

    /** Waits until the job has restarted that often, and its tasks are back. */
    void awaitAttempt(int restarts) throws Exception {
        await(() -> restarts() >= restarts && tasksAreUp());
    }

    long restarts() {
        return metric("numRestarts");
    }

    /** The sum, over the present attempt's subtasks, of the metrics whose name ends in a match. */
    long metric(String pattern) {
        return metrics.findMetrics(id, "\\." + pattern + "$").values().stream()
                .mapToLong(RunningJob::valueOf)
                .sum();
    }

    CompletableFuture<String> triggerCheckpoint() {
        return cluster.triggerCheckpoint(id);
    }

    /** Completes a checkpoint and returns its path. One that meets a finishing task is declined. */
    String checkpoint() throws Exception {
        CompletableFuture<String> path = new CompletableFuture<>();
        await(() -> triggerCheckpoint().thenApply(path::complete).exceptionally(e -> false).get());
        return path.get();
    }

    /** Stops the job, and returns the savepoint's path. */
    String stop(Path folder, SavepointFormatType format) throws Exception {
        String path = cluster.stopWithSavepoint(id, folder.toString(), false, format).get();
        awaitEnd();
        return path;
    }

    void drain(Path folder) throws Exception {
        cluster.stopWithSavepoint(id, folder.toString(), true, SavepointFormatType.NATIVE).get();
        awaitEnd();
    }

    /** Cancels the job unless it has ended. */
    void cancel() throws Exception {
        if (!cluster.getJobStatus(id).get().isTerminalState()) {
            cluster.cancelJob(id).get();
            cluster.requestJobResult(id).get();
        }
    }

    void awaitEnd() throws Exception {
        cluster.requestJobResult(id)
                .get(2, TimeUnit.MINUTES)
                .toJobExecutionResult(getClass().getClassLoader());
    }

    /** Whether no task scans the target any more. */
    boolean hasEndedItsScan() throws Exception {
        return cluster.getExecutionGraph(id).get().getAllVertices().values().stream()
                .filter(chain -> chain.getName().contains("PreloadCheck"))
                .allMatch(chain -> chain.getAggregateState() == ExecutionState.FINISHED);
    }

    private boolean tasksAreUp() throws Exception {
        AccessExecutionGraph graph = cluster.getExecutionGraph(id).get();
        for (var task : graph.getAllExecutionVertices()) {
            ExecutionState state = task.getExecutionState();
            if (state != ExecutionState.RUNNING && state != ExecutionState.FINISHED) {
                return false;
            }
        }
        return graph.getState() == JobStatus.RUNNING;
    }

    private static long valueOf(Metric metric) {
        return metric instanceof Counter counter
                ? counter.getCount()
                : ((Number) ((Gauge<?>) metric).getValue()).longValue();
    }
}
