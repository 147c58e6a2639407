package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;
import io.flinkmerge.benchmarks.workload.PlainRows;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The sources and the sink around a contender. Tasks reach it through a static field, which works
 * because a trial has its JVM to itself and the cluster runs inside it.
 */
final class Rig {
    /** The two feeds that a job can read. */
    enum Input {
        EVENTS,
        TARGET
    }

    private static volatile @Nullable Rig current;

    private final Trial trial;
    private final Feed events;
    private final Feed target;
    private final PlainRows written;
    private final List<AtomicLong> sinkCounters = new CopyOnWriteArrayList<>();

    private Rig(Trial trial, Feed events, Feed target) {
        this.trial = trial;
        this.events = events;
        this.target = target;
        this.written = new PlainRows(trial.workload());
    }

    /** Sets up a job whose target starts empty. */
    static Rig install(Trial trial, Feed events) {
        return install(trial, events, new Feed(0, events::emit));
    }

    static Rig install(Trial trial, Feed events, Feed target) {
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

    Feed feed(Input input) {
        return input == Input.EVENTS ? events : target;
    }

    /** Reads events in one subtask, so that their order is the same at any parallelism. */
    DataStream<RowData> read(
            Input input, StreamExecutionEnvironment env, WatermarkStrategy<RowData> watermarks) {
        DataGeneratorSource<RowData> source =
                new DataGeneratorSource<>(
                        number -> current().feed(input).emit(number),
                        feed(input).size(),
                        trial.workload().typeInformation());
        return env.fromSource(source, watermarks, input.name())
                .setParallelism(input == Input.EVENTS ? 1 : env.getParallelism());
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

    Measurement compareWith(PlainRows expected) {
        return trial.measured(
                Map.of(
                        Metric.CHECKED_KEYS, (double) expected.size(),
                        Metric.WRONG_KEYS, (double) written.keysDifferingFrom(expected)));
    }
}
