package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;
import io.flinkmerge.benchmarks.workload.Events;
import io.flinkmerge.benchmarks.workload.Workload;

import java.util.EnumMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Loads a row for each key, warms up, and then counts the events that a job takes in a window. */
final class Throughput {
    private final Rig rig;
    private final RunningJob job;

    private long rowsOut;
    private long lastOutputNanos;
    private long longestSilenceNanos;

    private Throughput(Rig rig, RunningJob job) {
        this.rig = rig;
        this.job = job;
    }

    static Measurement run(Trial trial, Cluster cluster) throws Exception {
        Workload workload = trial.workload();
        Feed events =
                new Feed(workload.keys() + trial.scenario().events(), new Events(workload)::event);
        Rig rig = Rig.install(trial, events);
        FoldJobs jobs = new FoldJobs(rig, cluster);
        return trial.check()
                ? jobs.check(events.all())
                : new Throughput(rig, jobs.submit()).measure(trial, events);
    }

    private Measurement measure(Trial trial, Feed events) throws Exception {
        awaitLoaded(trial.workload(), events);
        Reading start = runFor(trial.warmUpSeconds(), events);
        long startMillis = System.currentTimeMillis();
        longestSilenceNanos = 0;
        // Paimon stalls for compactions, which a window as short as the others' could miss.
        Reading end =
                runFor(trial.seconds() * (trial.contender() == Contender.PAIMON ? 2 : 1), events);

        Map<Metric, Double> values = new EnumMap<>(end.ratesSince(start));
        if (trial.contender() == Contender.PAIMON) {
            values.remove(Metric.ROWS_PER_EVENT);
        } else if (trial.contender() == Contender.MERGE || trial.contender() == Contender.VERSION) {
            values.putAll(job.checkpointsSince(startMillis));
            values.put(Metric.LONGEST_SILENCE, longestSilenceNanos / 1e6);
            values.put(Metric.LIVE_HEAP, RunningJob.liveHeap());
        }
        return trial.measured(values);
    }

    private void awaitLoaded(Workload workload, Feed events) throws Exception {
        job.await(() -> events.emitted() > workload.keys());
        if (workload.outOfOrder()) {
            // Until the watermark has passed the full rows, a job folds more than it takes in.
            long withinDelay = Workload.MAX_DELAY.toMillis() * Events.EVENTS_PER_MILLISECOND;
            job.await(() -> rig.rowsOut() > workload.keys() + withinDelay);
        }
    }

    /** Ends only when the source moves, so that a stall lies wholly inside one window. */
    private Reading runFor(int seconds, Feed events) throws Exception {
        Reading start = Reading.of(rig);
        awaitWatchingOutput(() -> start.age() >= seconds);
        long emitted = events.emitted();
        awaitWatchingOutput(() -> events.emitted() > emitted);
        return Reading.of(rig);
    }

    private void awaitWatchingOutput(BooleanSupplier condition) throws Exception {
        job.await(
                () -> {
                    long now = System.nanoTime();
                    if (rowsOut > 0) {
                        longestSilenceNanos = Math.max(longestSilenceNanos, now - lastOutputNanos);
                    }
                    long rows = rig.rowsOut();
                    if (rows > rowsOut) {
                        rowsOut = rows;
                        lastOutputNanos = now;
                    }
                    return condition.getAsBoolean();
                });
    }
}
