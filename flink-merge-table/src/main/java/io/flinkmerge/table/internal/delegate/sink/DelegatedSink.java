package io.flinkmerge.table.internal.delegate.sink;

import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.flink.Copies;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.delegate.RowMapping;
import io.flinkmerge.table.internal.flink.Committers;
import io.flinkmerge.table.internal.flink.FlinkUtilities;
import io.flinkmerge.table.internal.flink.Providers;
import io.flinkmerge.table.internal.flink.Uids;
import io.flinkmerge.table.internal.flink.Wiring;

import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.Projection;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.DynamicTableSink.SinkRuntimeProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.Optional;
import java.util.function.ToIntFunction;

/** Another connector's sink, ready to be attached to a stream. */
public final class DelegatedSink {

    private final DelegatedTable table;
    private final DynamicTableSink sink;

    public DelegatedSink(DelegatedTable table) {
        this.table = table;
        this.sink = table.createSink();
    }

    /**
     * What the connector asks for. Like the planner, this offers every kind of change: a connector
     * that echoes the offer may need the old row before the new one.
     */
    public OutputMode mode() {
        boolean upserts = table.profile().replacesRowsByKey(table.options());
        ChangelogMode changelog = answerTo(upserts ? ChangelogMode.upsert() : ChangelogMode.all());
        if (changelog.contains(RowKind.UPDATE_BEFORE)) {
            return OutputMode.RETRACT;
        }
        return changelog.contains(RowKind.UPDATE_AFTER) ? OutputMode.UPSERT : OutputMode.APPEND;
    }

    /** The connector's sink, if it has the given ability. */
    public <T> Optional<T> as(Class<T> ability) {
        return Optional.of(sink).filter(ability::isInstance).map(ability::cast);
    }

    /** Whether the connector asks for the old row even when it is not on offer. */
    public boolean insistsOnRetractions() {
        return answerTo(ChangelogMode.upsert()).contains(RowKind.UPDATE_BEFORE);
    }

    private ChangelogMode answerTo(ChangelogMode offered) {
        return table.call(() -> sink.getChangelogMode(offered));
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
        // A provider that adds its own operators leaves them at the job's parallelism.
        int parallelism =
                configuredParallelism(provider)
                        .orElse(
                                provider instanceof DataStreamSinkProvider
                                        ? rows.getExecutionEnvironment().getParallelism()
                                        : rows.getParallelism());
        boolean shuffles = !table.key().isEmpty() && parallelism != rows.getParallelism();
        return attach(provider, shuffles ? Wiring.shuffle(rows, new KeyHash(table)) : rows, uid);
    }

    /**
     * As {@link #write}, but a batch job writes nothing until all of its rows have been produced,
     * and so nothing if producing them fails. The table must have a key.
     */
    public DataStreamSink<?> writeWhenComplete(DataStream<RowData> rows, String uid) {
        return table.isBatch()
                ? attach(provider(), Wiring.shuffleWhenComplete(rows, new KeyHash(table)), uid)
                : write(rows, uid);
    }

    private SinkRuntimeProvider provider() {
        return table.call(() -> Providers.ofSink(sink.copy(), table.isBatch()));
    }

    /** Some providers, such as Kafka's buffering one, apply the option without declaring it. */
    private Optional<Integer> configuredParallelism(SinkRuntimeProvider provider) {
        Configuration options = Configuration.fromMap(table.options());
        Optional<Integer> configured =
                Providers.parallelism(provider)
                        .or(() -> options.getOptional(FactoryUtil.SINK_PARALLELISM));
        if (configured.isPresent() && configured.get() < 1) {
            throw new ValidationException(
                    String.format(
                            "Option '%ssink.parallelism' is '%d', but must be at least 1.",
                            table.prefix(), configured.get()));
        }
        return configured;
    }

    private DataStreamSink<?> attach(
            SinkRuntimeProvider provider, DataStream<RowData> rows, String uid) {
        Uids uids = new Uids(uid + ":" + table.connector());
        DataStreamSink<?> end;
        if (provider instanceof DataStreamSinkProvider operators) {
            end = table.call(() -> operators.consumeDataStream(uids, rows));
        } else {
            // A provider that builds on the stream may need its very type.
            DataStream<RowData> shared = Copies.ofAllBut(CellRowData.class, rows);
            end = table.call(() -> Providers.write(provider, shared)).name(table.operatorName());
            Wiring.chain(rows, end);
            configuredParallelism(provider).ifPresent(end::setParallelism);
        }
        uids.assignBetween(rows, end);
        fit(new Committers(rows, end));
        return end;
    }

    private void fit(Committers committers) {
        ConfigOption<Integer> option = DelegatedTable.COMMITTER_MAX_PARALLELISM;
        Optional<Integer> stated =
                table.call(() -> Configuration.fromMap(table.options()).getOptional(option));
        stated.ifPresent(committers::separate);
        Optional<Integer> needed = committers.maximumNeededBy(table.savepoint());
        if (needed.isPresent() && !needed.equals(stated)) {
            throw new ValidationException(
                    String.format(
                            "The savepoint holds the committer of connector '%s' with another maximum parallelism than this job gives it, as happens in rescaling from or to 1. Set '%s%s' = '%d', and keep it.",
                            table.connector(), table.prefix(), option.key(), needed.get()));
        }
    }

    /** Hashes a row's key alike for every row kind. */
    private static final class KeyHash implements KeySelector<RowData, Integer> {

        private static final long serialVersionUID = 1L;

        private final RowMapping toKey;
        private final RowType keyType;
        private transient @Nullable ToIntFunction<RowData> hash;

        KeyHash(DelegatedTable table) {
            RowType rowType = table.rowType();
            int[] positions = table.key().stream().mapToInt(rowType::getFieldIndex).toArray();
            this.toKey = new RowMapping(rowType, table.key());
            this.keyType = (RowType) Projection.of(positions).project(rowType);
        }

        @Override
        public Integer getKey(RowData row) {
            if (hash == null) {
                hash = FlinkUtilities.hashOf(keyType);
            }
            RowData key = toKey.map(row);
            key.setRowKind(RowKind.INSERT);
            return hash.applyAsInt(key);
        }
    }
}
