package io.flinkmerge.launcher;

import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.util.SerializedThrowable;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

/**
 * Follows a session's INSERT jobs: shows their progress, and sums each up when it ends.
 *
 * <p>Uses Flink's internal API: the cluster's {@link JobResult} and {@link JobStatusMessage}.
 */
final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final Duration REDRAW_INTERVAL = Duration.ofMillis(200);
    private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(30);

    private final LocalCluster cluster;
    private final PrintStream out;
    private final LiveLine liveLine;

    /** The jobs that have not been summed up yet. */
    private final Map<JobID, CompletableFuture<JobResult>> results = new LinkedHashMap<>();

    private final Set<JobID> background = new HashSet<>();

    Jobs(LocalCluster cluster, PrintStream out, LiveLine liveLine) {
        this.cluster = cluster;
        this.out = out;
        this.liveLine = liveLine;
    }

    /** Throws unless the job runs to its end, or if a job in the background fails meanwhile. */
    void await(JobID job) throws InterruptedException, ExecutionException {
        CompletableFuture<JobResult> result = follow(job);
        try {
            while (results.containsKey(job)) {
                try {
                    result.get(REDRAW_INTERVAL.toMillis(), MILLISECONDS);
                } catch (TimeoutException stillRunning) {
                    liveLine.show(progress(job));
                }
                reportEnded();
            }
        } finally {
            liveLine.erase();
        }
        if (!result.join().isSuccess() && !background.contains(job)) {
            throw new ExecutionException("The job was cancelled before it finished.", null);
        }
    }

    void leaveRunning(JobID job) {
        results.put(job, cluster.requestJobResult(job));
        background.add(job);
        out.println("Started job " + job + ".");
    }

    void awaitBackground() throws InterruptedException, ExecutionException {
        while (!results.isEmpty()) {
            await(results.keySet().iterator().next());
        }
    }

    /** Sums up the jobs that have ended, and throws at the first that failed. */
    void reportEnded() throws ExecutionException {
        for (Map.Entry<JobID, CompletableFuture<JobResult>> job : List.copyOf(results.entrySet())) {
            if (job.getValue().isDone()) {
                results.remove(job.getKey());
                report(job.getValue().join());
            }
        }
    }

    /** Cancels what the last statement started, even if it never got to return its job. */
    void cancelForeground() {
        for (JobStatusMessage job : cluster.listJobs().join()) {
            if (!job.getJobState().isTerminalState() && !background.contains(job.getJobId())) {
                cancel(job.getJobId());
            }
        }
    }

    void cancelAll() {
        background.clear();
        cancelForeground();
    }

    private CompletableFuture<JobResult> follow(JobID job) {
        return results.computeIfAbsent(job, cluster::requestJobResult);
    }

    private void cancel(JobID job) {
        try {
            CompletableFuture<JobResult> result = cluster.requestJobResult(job);
            cluster.cancelJob(job).get();
            JobResult cancelled = result.get(CANCEL_TIMEOUT.toMillis(), MILLISECONDS);
            if (results.remove(job) != null) {
                report(cancelled);
            }
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            LOG.warn("Job {} was not cancelled; it may have ended just before.", job, e);
        }
    }

    private void report(JobResult result) throws ExecutionException {
        JobID job = result.getJobId();
        cluster.metrics().of(job).forEach(tally -> out.println(tally.summary()));
        SerializedThrowable failure = result.getSerializedThrowable().orElse(null);
        if (failure != null) {
            throw new ExecutionException(failure.deserializeError(getClass().getClassLoader()));
        }
        out.printf(
                Locale.ROOT,
                "%s %.1f s.%n",
                result.isSuccess() ? "Finished in" : "Cancelled after",
                result.getNetRuntime() / 1000.0);
    }

    private String progress(JobID job) throws InterruptedException, ExecutionException {
        List<Tally> tallies = cluster.metrics().of(job);
        JobStatus status = cluster.getJobStatus(job).get();
        String state = status.name().toLowerCase(Locale.ROOT);
        return tallies.isEmpty()
                ? state
                : tallies.stream().map(Tally::counts).collect(joining(" | ", state + ": ", ""));
    }
}
