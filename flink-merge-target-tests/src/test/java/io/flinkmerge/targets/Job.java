package io.flinkmerge.targets;

import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionJobVertex;
import org.apache.flink.runtime.executiongraph.AccessExecutionVertex;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.InMemoryReporter;

import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A running job. */
record Job(JobID id, MiniCluster cluster, InMemoryReporter metrics) {

    static final Duration PATIENCE = Duration.ofMinutes(2);

    /** Waits until the assertion holds, and gives up early if the job fails. */
    void eventually(ThrowingRunnable assertion) {
        whileAlive().untilAsserted(assertion);
    }

    /** Completes a checkpoint, as soon as the job is able to. */
    void checkpoint() {
        // Flink may never answer if the job fails just then.
        whileAlive()
                .until(
                        () ->
                                cluster.triggerCheckpoint(id)
                                        .handle((path, e) -> e == null)
                                        .completeOnTimeout(false, 10, TimeUnit.SECONDS)
                                        .get());
    }

    /** Stops the job with a savepoint, and returns the savepoint's path. */
    String stop(Path folder) throws Exception {
        checkpoint();
        String path = stopWithSavepoint(folder, false).get();
        awaitEnd();
        return path;
    }

    /** Does what {@code flink stop --drain} does. */
    void drain(Path folder) {
        checkpoint();
        stopWithSavepoint(folder, true);
    }

    void cancel() throws Exception {
        cluster.cancelJob(id).get();
        cluster.requestJobResult(id).get();
    }

    /** Waits for the job to end, and throws its failure if it has one. */
    void awaitEnd() throws Exception {
        cluster.requestJobResult(id)
                .get(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .toJobExecutionResult(getClass().getClassLoader());
    }

    /** The sum of the job's counters or gauges whose full name ends with a match. */
    long metric(String pattern) {
        return metrics.findMetrics(id, "\\." + pattern + "$").values().stream()
                .mapToLong(Job::value)
                .sum();
    }

    /** The states of the job's chains whose name holds the given text. */
    List<ExecutionState> states(String name) throws Exception {
        return chains(name).map(AccessExecutionJobVertex::getAggregateState).toList();
    }

    boolean hasRestarted() throws Exception {
        for (AccessExecutionVertex task :
                cluster.getArchivedExecutionGraph(id).get().getAllExecutionVertices()) {
            if (task.getCurrentExecutionAttempt().getAttemptNumber() > 0) {
                return true;
            }
        }
        return false;
    }

    /** The parallelism of the job's chains whose name holds the given text. */
    List<Integer> parallelisms(String name) throws Exception {
        return chains(name).map(AccessExecutionJobVertex::getParallelism).toList();
    }

    private Stream<? extends AccessExecutionJobVertex> chains(String name) throws Exception {
        return cluster.getArchivedExecutionGraph(id).get().getAllVertices().values().stream()
                .filter(chain -> chain.getName().contains(name));
    }

    private static long value(Metric metric) {
        return metric instanceof Gauge<?> gauge
                ? ((Number) gauge.getValue()).longValue()
                : ((Counter) metric).getCount();
    }

    private CompletableFuture<String> stopWithSavepoint(Path folder, boolean drain) {
        return cluster.stopWithSavepoint(
                id, folder.toUri().toString(), drain, SavepointFormatType.CANONICAL);
    }

    static ConditionFactory polling() {
        return Awaitility.await()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }

    private ConditionFactory whileAlive() {
        return polling()
                .failFast(
                        () -> {
                            if (cluster.getJobStatus(id).get() == JobStatus.FAILED) {
                                awaitEnd();
                            }
                        });
    }
}
