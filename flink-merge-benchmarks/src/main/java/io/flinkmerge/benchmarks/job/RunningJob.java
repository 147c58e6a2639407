package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Metric;

import org.apache.flink.api.common.JobID;
import org.apache.flink.runtime.checkpoint.CheckpointStatsSnapshot;
import org.apache.flink.runtime.checkpoint.CompletedCheckpointStats;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** A submitted job. Uses Flink's internal API: the cluster's job results and checkpoint history. */
final class RunningJob {
    private static final double MEGABYTE = 1 << 20;
    private static final long POLL_MILLIS = 10;

    private final MiniCluster cluster;
    private final JobID id;
    private final CompletableFuture<JobResult> result;

    RunningJob(MiniCluster cluster, JobID id) {
        this.cluster = cluster;
        this.id = id;
        this.result = cluster.requestJobResult(id);
    }

    /** Polls until the condition holds, and fails if the job ends first. */
    void await(BooleanSupplier condition) throws Exception {
        boolean ended = result.isDone();
        while (!condition.getAsBoolean()) {
            if (ended) {
                awaitEnd();
                throw new IllegalStateException("The job ended before it could be measured.");
            }
            Thread.sleep(POLL_MILLIS);
            ended = result.isDone();
        }
    }

    /** Waits for the job to end, and throws its failure if it has one. */
    void awaitEnd() throws Exception {
        result.get().toJobExecutionResult(getClass().getClassLoader());
    }

    /** Describes the checkpoints that were triggered at or after the given time. */
    Map<Metric, Double> checkpointsSince(long epochMillis) throws Exception {
        CheckpointStatsSnapshot statistics =
                cluster.getExecutionGraph(id).get().getCheckpointStatsSnapshot();
        Map<Metric, Double> values = new EnumMap<>(Metric.class);
        values.put(Metric.CHECKPOINTS, 0.0);
        values.put(Metric.FAILED_CHECKPOINTS, 0.0);
        for (var checkpoint : statistics.getHistory().getCheckpoints()) {
            if (checkpoint.getTriggerTimestamp() < epochMillis) {
                continue;
            }
            if (checkpoint.getStatus().isFailed()) {
                values.merge(Metric.FAILED_CHECKPOINTS, 1.0, Double::sum);
            } else if (checkpoint.getStatus().isCompleted()) {
                values.merge(Metric.CHECKPOINTS, 1.0, Double::sum);
                for (var task : checkpoint.getAllTaskStateStats()) {
                    double pause =
                            task.getSummaryStats().getSyncCheckpointDurationStats().getMaximum();
                    values.merge(Metric.LONGEST_SYNC, pause, Math::max);
                }
            }
        }
        CompletedCheckpointStats latest = statistics.getHistory().getLatestCompletedCheckpoint();
        if (latest != null) {
            values.put(Metric.STATE_SIZE, latest.getStateSize() / MEGABYTE);
        }
        return values;
    }

    /**
     * Collects garbage and returns the megabytes left, the cluster's and the planner's included.
     */
    static double liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getType() == MemoryType.HEAP)
                        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                        .sum()
                / MEGABYTE;
    }
}
