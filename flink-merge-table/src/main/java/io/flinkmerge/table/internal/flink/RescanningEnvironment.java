package io.flinkmerge.table.internal.flink;

import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.CheckpointConfig;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.FromElementsFunction;
import org.apache.flink.streaming.api.functions.source.legacy.ParallelSourceFunction;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.streaming.api.operators.StreamSource;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The environment in which a connector builds a preload. It stands in for the job's, and replaces
 * each source with one that starts over after a restore.
 */
public abstract class RescanningEnvironment extends StreamExecutionEnvironment {

    /** What a source sends at its true end: just below the watermark that follows any end. */
    public static final long COMPLETE = Long.MAX_VALUE - 1;

    private final StreamExecutionEnvironment job;

    /** For each source, the operator that the connector holds and configures in its place. */
    private final List<Transformation<?>> replacements = new ArrayList<>();

    protected RescanningEnvironment(StreamExecutionEnvironment job) {
        this.job = job;
    }

    /** A source that checkpoints nothing, and sends {@link #COMPLETE}. */
    protected abstract <T> Source<T, ?, ?> rescanning(Source<T, ?, ?> source);

    /** The source, or one operator chained to it. */
    protected abstract <T> SingleOutputStreamOperator<T> follow(DataStreamSource<T> source);

    /** Hands the connector's stream to the job; empty if it has a source that was not replaced. */
    public <T> Optional<DataStream<T>> finish(DataStream<T> rows) {
        for (Transformation<?> held : replacements) {
            held.getInputs()
                    .forEach(
                            source ->
                                    source.setParallelism(
                                            held.getParallelism(), held.isParallelismConfigured()));
        }
        long sources =
                Wiring.operators(rows.getTransformation(), 0).stream()
                        .filter(each -> each.getInputs().isEmpty())
                        .count();
        return sources > replacements.size()
                ? Optional.empty()
                : Optional.of(new DataStream<>(job, rows.getTransformation()));
    }

    /** Whether the connector has added nothing to one source and the operator that follows it. */
    public boolean isBare(DataStream<?> rows) {
        Transformation<?> last = rows.getTransformation();
        return Wiring.operators(last, 0).size() == 2 && replacements.contains(last);
    }

    @Override
    public <T> DataStreamSource<T> fromSource(
            Source<T, ?, ?> source,
            WatermarkStrategy<T> watermarks,
            String name,
            @Nullable TypeInformation<T> type) {
        // A source joins the job only once it is consumed, so this one merely settles the type.
        TypeInformation<T> resolved = job.fromSource(source, watermarks, name, type).getType();
        return replace(
                job.fromSource(
                        rescanning(source), WatermarkStrategy.noWatermarks(), name, resolved));
    }

    @Override
    public <T> DataStreamSource<T> addSource(
            SourceFunction<T> function, String name, @Nullable TypeInformation<T> type) {
        TypeInformation<T> resolved = job.addSource(function, name, type).getType();
        return replace(
                new DataStreamSource<>(
                        job,
                        resolved,
                        new StreamSource<>(RescanningFunction.of(function, resolved)),
                        function instanceof ParallelSourceFunction,
                        name,
                        Boundedness.BOUNDED));
    }

    /** The inherited method would bypass {@link #addSource}. */
    @Override
    public <T> DataStreamSource<T> fromCollection(Collection<T> rows, TypeInformation<T> type) {
        FromElementsFunction<T> function = new FromElementsFunction<>(rows);
        function.setOutputType(type, getConfig());
        return addSource(function, "Collection", type);
    }

    private <T> DataStreamSource<T> replace(DataStreamSource<T> source) {
        SingleOutputStreamOperator<T> held = follow(source);
        replacements.add(held.getTransformation());
        return held instanceof DataStreamSource<T> same ? same : new DataStreamSource<>(held);
    }

    @Override
    public void addOperator(Transformation<?> transformation) {
        job.addOperator(transformation);
    }

    @Override
    public ExecutionConfig getConfig() {
        return job.getConfig();
    }

    @Override
    public ReadableConfig getConfiguration() {
        return job.getConfiguration();
    }

    @Override
    public CheckpointConfig getCheckpointConfig() {
        return job.getCheckpointConfig();
    }

    @Override
    public int getParallelism() {
        return job.getParallelism();
    }

    @Override
    public int getMaxParallelism() {
        return job.getMaxParallelism();
    }
}
