package io.flinkmerge.launcher;

import io.flinkmerge.launcher.flink.JobEnd;
import io.flinkmerge.launcher.flink.LocalCluster;

import org.apache.flink.api.common.JobID;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.PrintStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

/** Follows a session's INSERT jobs: shows their progress, and sums each up when it ends. */
final class Jobs {
    private static final Logger LOG = LoggerFactory.getLogger(Jobs.class);
    private static final Duration REDRAW_INTERVAL = Duration.ofMillis(200);
    private static final Duration CHECKPOINT_TIMEOUT = Duration.ofSeconds(8);
    private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(30);

    private record Job(
            CompletableFuture<JobEnd> end, boolean keepsCheckpoints, Runnable onFinish) {}

    private final LocalCluster cluster;
    private final MergeMetrics metrics;
    private final PrintStream out;
    private final LiveLine liveLine;

    /** The jobs that have not been summed up yet. */
    private final Map<JobID, Job> open = new LinkedHashMap<>();

    private final Set<JobID> background = new HashSet<>();

    Jobs(LocalCluster cluster, MergeMetrics metrics, Screen screen) {
        this.cluster = cluster;
        this.metrics = metrics;
        this.out = screen.out();
        this.liveLine = screen.liveLine();
    }

    /** Takes up a job that was just submitted. The action runs if it finishes. */
    void follow(JobID id, boolean keepsCheckpoints, Runnable onFinish) {
        open.put(id, new Job(cluster.end(id), keepsCheckpoints, onFinish));
    }

    /** Throws unless the job runs to its end, or if a job in the background fails meanwhile. */
    void await(JobID id) throws InterruptedException, ExecutionException {
        CompletableFuture<JobEnd> end = Objects.requireNonNull(open.get(id)).end();
        try {
            while (open.containsKey(id)) {
                try {
                    end.get(REDRAW_INTERVAL.toMillis(), MILLISECONDS);
                } catch (TimeoutException stillRunning) {
                    liveLine.show(progress(id));
                }
                reportEnded();
            }
        } finally {
            liveLine.erase();
        }
        if (!end.join().finished() && !background.contains(id)) {
            throw new ExecutionException("The job was cancelled before it finished.", null);
        }
    }

    void leaveRunning(JobID id) {
        background.add(id);
        out.println("Started job " + id + ".");
    }

    void awaitBackground() throws InterruptedException, ExecutionException {
        while (!open.isEmpty()) {
            await(open.keySet().iterator().next());
        }
    }

    /** Sums up the jobs that have ended, and throws at the first that failed. */
    void reportEnded() throws ExecutionException {
        for (Job job : List.copyOf(open.values())) {
            if (job.end().isDone()) {
                report(job.end().join());
            }
        }
    }

    /** Cancels what the last statement started, even if it never got to return its job. */
    void cancelForeground() {
        cluster.runningJobs().stream().filter(id -> !background.contains(id)).forEach(this::cancel);
    }

    void cancelAll() {
        background.clear();
        cancelForeground();
        // A job that finished just before must not run again when the script is resumed.
        try {
            reportEnded();
        } catch (ExecutionException e) {
            LOG.warn("A job failed as its session ended.", e);
        }
    }

    private void cancel(JobID id) {
        Job job = open.get(id);
        if (job != null && job.keepsCheckpoints()) {
            takeLastCheckpoint(id);
        }
        try {
            CompletableFuture<JobEnd> end = cluster.end(id);
            cluster.cancel(id).get();
            report(end.get(CANCEL_TIMEOUT.toMillis(), MILLISECONDS));
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            LOG.warn("Job {} was not cancelled; it may have ended just before.", id, e);
        }
    }

    private void takeLastCheckpoint(JobID id) {
        try {
            out.println(
                    "Last checkpoint: "
                            + cluster.checkpoint(id)
                                    .get(CHECKPOINT_TIMEOUT.toMillis(), MILLISECONDS));
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            LOG.warn("Job {} took no last checkpoint; the one before it stays.", id, e);
        }
    }

    private void report(JobEnd end) throws ExecutionException {
        Job job = open.remove(end.job());
        if (job == null) {
            return;
        }
        if (end.failure() != null) {
            // The counters may hold writes that were undone, and lack some that were committed.
            throw new ExecutionException(end.failure());
        }
        metrics.of(end.job()).forEach(tally -> out.println(tally.summary()));
        if (end.finished()) {
            job.onFinish().run();
        }
        out.printf(
                Locale.ROOT,
                "%s %.1f s.%n",
                end.finished() ? "Finished in" : "Cancelled after",
                end.runtime().toMillis() / 1000.0);
    }

    private String progress(JobID id) throws InterruptedException, ExecutionException {
        List<Tally> tallies = metrics.of(id);
        String state = cluster.status(id).get().name().toLowerCase(Locale.ROOT);
        return tallies.isEmpty()
                ? state
                : tallies.stream().map(Tally::counts).collect(joining(" | ", state + ": ", ""));
    }
}
