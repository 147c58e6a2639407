package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;
import io.flinkmerge.benchmarks.workload.Events;
import io.flinkmerge.benchmarks.workload.Workload;

import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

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
        Job contender = jobOf(trial, cluster);
        if (trial.check()) {
            return contender.check();
        }
        RunningJob job = contender.submit();
        job.await(contender::isLoaded);
        return new Throughput(contender.rig, job).measure(trial);
    }

    private static Job jobOf(Trial trial, Cluster cluster) throws IOException {
        if (trial.scenario().procedure() == Scenario.Procedure.KAFKA) {
            return new KafkaJob(trial, cluster);
        }
        return switch (trial.contender()) {
            case MERGE, ARRIVAL, WATERMARK, LOOKUP, SQL, SQL_MINIBATCH, MULTI_JOIN ->
                    new SqlJob(rigOf(trial), cluster);
            case ROW_DATA, ROWS, OBJECTS, FUNCTION, HAND, FLOOR ->
                    new DataStreamJob(rigOf(trial), cluster);
            case PAIMON -> new PaimonJob(rigOf(trial), cluster);
            case FLUSS -> new FlussJob(trial, cluster);
        };
    }

    private static Rig rigOf(Trial trial) {
        Workload workload = trial.workload();
        Events events = new Events(workload);
        long size = workload.keys() + trial.scenario().events();
        List<Feed> producers =
                workload.updating()
                        ? IntStream.range(0, Workload.CHANGE_LOGS)
                                .mapToObj(log -> new Feed(size, i -> events.change(log, i)))
                                .toList()
                        : List.of(new Feed(size, events::event));
        return Rig.install(trial, producers, Feed.empty());
    }

    private Measurement measure(Trial trial) throws Exception {
        // Only a topic can run out. Then half of it is for warming up, and half for the window.
        long keys = trial.workload().keys();
        long events = trial.scenario().events();
        Reading start = runFor(trial.warmUpSeconds(), keys + events / 2);
        long startMillis = System.currentTimeMillis();
        longestSilenceNanos = 0;
        // Paimon stalls for compactions, which a window as short as the others' could miss.
        int windows = trial.contender() == Contender.PAIMON ? 2 : 1;
        Reading end = runFor(trial.seconds() * windows, keys + events);

        Map<Metric, Double> values = new EnumMap<>(end.ratesSince(start));
        if (trial.contender().usesMerge() && !trial.brief()) {
            values.putAll(job.checkpointsSince(startMillis));
            values.put(Metric.LONGEST_SILENCE, longestSilenceNanos / 1e6);
            values.put(Metric.LIVE_HEAP, RunningJob.liveHeap());
        }
        if (rowsOut == 0) {
            // The rows have gone to files or a topic, where nothing counts them.
            values.remove(Metric.ROWS_PER_EVENT);
            values.remove(Metric.LONGEST_SILENCE);
        }
        return trial.measured(values);
    }

    /** Ends only when the source moves, so that a stall lies wholly inside one window. */
    private Reading runFor(double seconds, long lastEvent) throws Exception {
        Reading start = Reading.of(rig);
        if (start.events() >= lastEvent) {
            throw new IllegalStateException("There are too few events to measure. Raise --scale.");
        }
        awaitWatchingOutput(() -> start.age() >= seconds || rig.eventsIn() >= lastEvent);
        long goal = Math.min(rig.eventsIn() + 1, lastEvent);
        awaitWatchingOutput(() -> rig.eventsIn() >= goal);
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
