package io.flinkmerge.table.internal.delegate;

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
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The environment in which a connector builds a preload. It stands in for the job's, and replaces
 * each source with one that starts over after a restore, followed by a {@link CompletionCheck}.
 *
 * <p>Uses Flink's internal API: transformations, and the operator for legacy sources.
 */
final class PreloadEnvironment extends StreamExecutionEnvironment {

    private final StreamExecutionEnvironment job;
    private final Connector connector;
    private final TableContext context;

    /** Each source's check, which the connector holds and configures in the source's place. */
    private final List<Transformation<?>> checks = new ArrayList<>();

    private int sources;

    PreloadEnvironment(StreamExecutionEnvironment job, Connector connector, TableContext context) {
        this.job = job;
        this.connector = connector;
        this.context = context;
    }

    DataStream<RowData> read(DelegatedScan scan, String uid) {
        Transformation<RowData> rows =
                scan.read(this, name -> Optional.empty()).getTransformation();
        for (Transformation<?> check : checks) {
            check.getInputs()
                    .get(0)
                    .setParallelism(check.getParallelism(), check.isParallelismConfigured());
        }
        List<Transformation<?>> operators = Uids.operators(rows, 0);
        if (operators.stream().filter(each -> each.getInputs().isEmpty()).count() > sources) {
            throw new ValidationException(
                    String.format(
                            "Connector '%s' creates its source in a way that cannot be restarted"
                                    + " after a failure, so its rows cannot be preloaded. Set"
                                    + " 'merge.preload' to 'never'.",
                            connector.name()));
        }
        // A bare source keeps no state, so its uids can outlive a change of connector. With further
        // operators they must all change, since Flink cannot restore a partly finished chain.
        boolean bare = operators.size() == 2 && checks.contains(rows);
        new Uids(bare ? uid : uid + ":" + connector.name()).assignUpTo(rows);
        return new DataStream<>(job, rows);
    }

    @Override
    public <T> DataStreamSource<T> fromSource(
            Source<T, ?, ?> source,
            WatermarkStrategy<T> watermarks,
            String name,
            @Nullable TypeInformation<T> type) {
        // A source joins the job only once it is consumed, so this one merely settles the type.
        TypeInformation<T> resolved = job.fromSource(source, watermarks, name, type).getType();
        RescanningSource<T, ?> rescanning =
                new RescanningSource<>(
                        source,
                        context.isBatch()
                                ? RescanningEnumerator.Failover.ONE_READER
                                : RescanningEnumerator.Failover.ALL_READERS);
        DataStreamSource<T> rows =
                job.fromSource(rescanning, WatermarkStrategy.noWatermarks(), name, resolved);
        return checked(rows);
    }

    @Override
    public <T> DataStreamSource<T> addSource(
            SourceFunction<T> function, String name, @Nullable TypeInformation<T> type) {
        TypeInformation<T> resolved = job.addSource(function, name, type).getType();
        return checked(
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

    private <T> DataStreamSource<T> checked(DataStreamSource<T> source) {
        sources++;
        if (context.isBatch()) {
            // A batch job cannot be drained, and passes no watermarks on.
            return source;
        }
        SingleOutputStreamOperator<T> check =
                source.transform(
                        "PreloadCheck",
                        source.getType(),
                        new CompletionCheck<>(context.identifier().asSummaryString()));
        DelegatedScan.chain(source, check);
        checks.add(check.getTransformation());
        return new DataStreamSource<>(check);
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
