package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;
import io.flinkmerge.benchmarks.workload.PlainRows;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * The sources and the sink around a contender. Tasks reach it through a static field, which works
 * because trials run one at a time, on a cluster inside their JVM.
 */
final class Rig {
    /** The number of the feed that holds what is there before the job. Producers count from 0. */
    static final int TARGET = -1;

    private static volatile @Nullable Rig current;

    private final Trial trial;
    private final List<Feed> events;
    private final Feed target;
    private final PlainRows written;
    private final List<AtomicLong> sinkCounters = new CopyOnWriteArrayList<>();

    private Rig(Trial trial, List<Feed> events, Feed target) {
        this.trial = trial;
        this.events = events;
        this.target = target;
        this.written = new PlainRows(trial.workload());
    }

    static Rig install(Trial trial, List<Feed> events, Feed target) {
        Rig rig = new Rig(trial, events, target);
        current = rig;
        return rig;
    }

    static Rig current() {
        return Objects.requireNonNull(current);
    }

    Trial trial() {
        return trial;
    }

    Feed feed(int number) {
        return number == TARGET ? target : events.get(number);
    }

    List<Feed> producers() {
        return events;
    }

    /** Reads a producer in one subtask, so that its order is the same at any parallelism. */
    <I> DataStream<I> read(
            int feed,
            Form<I, ?> form,
            StreamExecutionEnvironment env,
            WatermarkStrategy<I> watermarks) {
        DataGeneratorSource<I> source =
                new DataGeneratorSource<>(
                        number -> form.event(current().feed(feed).emit(number)),
                        feed(feed).size(),
                        form.type());
        return env.fromSource(source, watermarks, "feed " + feed)
                .setParallelism(feed == TARGET ? env.getParallelism() : 1);
    }

    long eventsIn() {
        return events.stream().mapToLong(Feed::emitted).sum();
    }

    /** Returns a counter for one subtask of the sink. */
    AtomicLong newSinkCounter() {
        AtomicLong counter = new AtomicLong();
        sinkCounters.add(counter);
        return counter;
    }

    long rowsOut() {
        return sinkCounters.stream().mapToLong(AtomicLong::get).sum();
    }

    /** Returns the rows that the sink has kept, which it does in a checking run only. */
    PlainRows written() {
        return written;
    }

    /** Folds the target's rows and then all events, in memory. */
    PlainRows plainFold() {
        return PlainRows.fold(
                trial.workload(), Stream.concat(target.all(), events.stream().flatMap(Feed::all)));
    }

    Measurement compareWith(PlainRows expected) {
        return trial.measured(
                Map.of(
                        Metric.CHECKED_KEYS, (double) expected.size(),
                        Metric.WRONG_KEYS, (double) written.keysDifferingFrom(expected)));
    }
}
