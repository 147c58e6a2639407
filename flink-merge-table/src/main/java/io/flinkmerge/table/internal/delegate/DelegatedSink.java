package io.flinkmerge.table.internal.delegate;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.functions.sink.legacy.DiscardingSink;
import org.apache.flink.streaming.api.functions.sink.legacy.OutputFormatSinkFunction;
import org.apache.flink.streaming.api.operators.StreamSink;
import org.apache.flink.streaming.api.transformations.LegacySinkTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.apache.flink.streaming.api.transformations.StreamExchangeMode;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ParallelismProvider;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.DynamicTableSink.SinkRuntimeProvider;
import org.apache.flink.table.connector.sink.OutputFormatProvider;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.legacy.SinkFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.runtime.connector.sink.SinkRuntimeProviderContext;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.OutputTag;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Another connector's sink, ready to be attached to a stream.
 *
 * <p>Uses Flink's internal API: the planner's context for sink providers, and transformations to
 * choose an exchange and to return several sinks as one.
 */
public final class DelegatedSink {

    private final Connector connector;
    private final TableContext context;
    private final List<String> key;
    private final DynamicTableSink sink;
    private final ChangelogMode changelogMode;

    DelegatedSink(Connector connector, TableContext context, List<String> key) {
        this.connector = connector;
        this.context = context;
        this.key = key;
        this.sink = connector.createSink(context);
        ChangelogMode offered = key.isEmpty() ? ChangelogMode.insertOnly() : ChangelogMode.upsert();
        this.changelogMode = connector.call(context, () -> sink.getChangelogMode(offered));
    }

    /**
     * What the connector asks for: inserts alone, retractions if the mode holds {@code
     * UPDATE_BEFORE}, and otherwise upserts.
     */
    public ChangelogMode changelogMode() {
        return changelogMode;
    }

    /**
     * Writes the rows, keeping the order of each key. The sink is chained to its input unless its
     * parallelism differs.
     *
     * @param uid the start of the operators' uids, which go on with the connector's name so that
     *     one connector never restores another's state
     */
    public DataStreamSink<?> write(DataStream<RowData> rows, String uid) {
        SinkRuntimeProvider provider = provider();
        boolean repartitions =
                !key.isEmpty() && parallelism(provider, rows) != rows.getParallelism();
        return attach(
                provider, repartitions ? byKey(rows, StreamExchangeMode.UNDEFINED) : rows, uid);
    }

    /**
     * As {@link #write}, but a batch job writes nothing until all of its rows have been produced,
     * and so nothing if producing them fails. The table must have a key.
     */
    public DataStreamSink<?> writeWhenComplete(DataStream<RowData> rows, String uid) {
        return context.isBatch()
                ? attach(provider(), byKey(rows, StreamExchangeMode.BATCH), uid)
                : write(rows, uid);
    }

    /** Several sinks as one, since the planner runs only what a provider's result depends on. */
    public static DataStreamSink<?> combine(List<DataStreamSink<?>> sinks) {
        if (sinks.size() == 1) {
            return sinks.get(0);
        }
        return new CombinedSinks(new UnionTransformation<>(emptyOutputs(sinks, Types.VOID)));
    }

    /**
     * The same rows, as a stream that depends on the sinks too. The planner renames what a scan
     * returns and may replace its uid, and this also keeps that from the operator behind the rows.
     */
    public static <T> DataStream<T> alongside(DataStream<T> rows, List<DataStreamSink<?>> sinks) {
        List<Transformation<T>> parts = emptyOutputs(sinks, rows.getType());
        parts.add(0, rows.getTransformation());
        DataStream<T> union =
                new DataStream<>(rows.getExecutionEnvironment(), new UnionTransformation<>(parts));
        // The planner also sets the type of what it is given, which a union does not allow.
        return DelegatedScan.chain(rows, union.map(row -> row, rows.getType()));
    }

    private static <T> List<Transformation<T>> emptyOutputs(
            List<DataStreamSink<?>> sinks, TypeInformation<T> type) {
        OutputTag<T> nothing = new OutputTag<>("nothing", type);
        List<Transformation<T>> outputs = new ArrayList<>();
        sinks.forEach(
                sink ->
                        outputs.add(
                                new SideOutputTransformation<>(sink.getTransformation(), nothing)));
        return outputs;
    }

    private SinkRuntimeProvider provider() {
        return connector.call(
                context,
                () ->
                        sink.copy()
                                .getSinkRuntimeProvider(
                                        new SinkRuntimeProviderContext(context.isBatch())));
    }

    /** Some providers, such as Kafka's buffering one, apply the option without declaring it. */
    private Optional<Integer> configuredParallelism(SinkRuntimeProvider provider) {
        Optional<Integer> declared =
                provider instanceof ParallelismProvider parallel
                        ? parallel.getParallelism()
                        : Optional.empty();
        Optional<Integer> configured =
                declared.or(
                        () ->
                                Configuration.fromMap(context.options())
                                        .getOptional(FactoryUtil.SINK_PARALLELISM));
        if (configured.isPresent() && configured.get() < 1) {
            throw new ValidationException(
                    String.format(
                            "Option '%ssink.parallelism' is '%d', but must be at least 1.",
                            connector.prefix(), configured.get()));
        }
        return configured;
    }

    private int parallelism(SinkRuntimeProvider provider, DataStream<RowData> rows) {
        // A provider that adds its own operators leaves them at the job's parallelism.
        return configuredParallelism(provider)
                .orElse(
                        provider instanceof DataStreamSinkProvider
                                ? rows.getExecutionEnvironment().getParallelism()
                                : rows.getParallelism());
    }

    private DataStream<RowData> byKey(DataStream<RowData> rows, StreamExchangeMode mode) {
        // Not keyBy, after which a batch job would sort the rows for keyed state that no one has.
        KeyGroupStreamPartitioner<RowData, Integer> partitioner =
                new KeyGroupStreamPartitioner<>(
                        new KeyHash(context.rowType(), key),
                        KeyGroupRangeAssignment.DEFAULT_LOWER_BOUND_MAX_PARALLELISM);
        return new DataStream<>(
                rows.getExecutionEnvironment(),
                new PartitionTransformation<>(rows.getTransformation(), partitioner, mode));
    }

    private DataStreamSink<?> attach(
            SinkRuntimeProvider provider, DataStream<RowData> rows, String uid) {
        Uids uids = new Uids(uid + ":" + connector.name());
        DataStreamSink<?> end;
        if (provider instanceof DataStreamSinkProvider operators) {
            end = connector.call(context, () -> operators.consumeDataStream(uids, rows));
        } else {
            end = connector.call(context, () -> addOperator(provider, rows));
            end.name(
                    context.identifier().getObjectName()
                            + "["
                            + connector.prefix()
                            + connector.name()
                            + "]");
            boolean configured =
                    configuredParallelism(provider).isPresent()
                            || rows.getTransformation().isParallelismConfigured();
            end.getTransformation().setParallelism(parallelism(provider, rows), configured);
        }
        uids.assignBetween(rows.getTransformation(), end.getTransformation());
        return end;
    }

    private static DataStreamSink<?> addOperator(
            SinkRuntimeProvider provider, DataStream<RowData> rows) {
        if (provider instanceof SinkV2Provider sinks) {
            DataStreamSink<?> end = rows.sinkTo(sinks.createSink());
            sinks.getAdditionalMetricVariables().forEach(end::addMetricVariable);
            return end;
        } else if (provider instanceof SinkFunctionProvider functions) {
            return rows.addSink(functions.createSinkFunction());
        } else if (provider instanceof OutputFormatProvider formats) {
            return rows.addSink(new OutputFormatSinkFunction<>(formats.createOutputFormat()));
        }
        throw new TableException(
                "Its sink provider, " + provider.getClass().getName() + ", is of no public kind.");
    }

    /** Hashes a row's key alike for every row kind and every implementation of {@link RowData}. */
    private static final class KeyHash implements KeySelector<RowData, Integer> {

        private static final long serialVersionUID = 1L;

        private final RowMapping toKey;
        private final RowType keyType;
        private transient @Nullable RowDataSerializer serializer;

        KeyHash(RowType rowType, List<String> key) {
            int[] positions = key.stream().mapToInt(rowType::getFieldIndex).toArray();
            this.toKey = new RowMapping(rowType, key);
            this.keyType = (RowType) Projection.of(positions).project(rowType);
        }

        @Override
        public Integer getKey(RowData row) {
            if (serializer == null) {
                serializer = new RowDataSerializer(keyType);
            }
            RowData key = toKey.map(row);
            key.setRowKind(RowKind.INSERT);
            return serializer.toBinaryRow(key).hashCode();
        }
    }

    private static final class CombinedSinks extends DataStreamSink<Void> {

        private final Transformation<Void> ends;

        CombinedSinks(Transformation<Void> ends) {
            // The superclass insists on an operator, which nothing reaches.
            super(
                    new LegacySinkTransformation<>(
                            ends, "Unused", new StreamSink<>(new DiscardingSink<>()), 1, false));
            this.ends = ends;
        }

        @Override
        public Transformation<Void> getTransformation() {
            return ends;
        }
    }
}
