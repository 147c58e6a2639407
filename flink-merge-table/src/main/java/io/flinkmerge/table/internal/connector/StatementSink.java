package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.flink.Copies;
import io.flinkmerge.internal.flink.OrderedUnions;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.spec.ClauseDefinition.Assignment;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.types.ExternalValues;
import io.flinkmerge.table.internal.flink.Wiring;

import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import java.util.List;
import java.util.function.Predicate;

/** Takes the source rows of a MERGE statement, and feeds them to its merge as events. */
record StatementSink(MergeTable table, Target target, MapFunction<RowData, RowData> toEvent)
        implements DynamicTableSink {

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        if (requested.containsOnly(RowKind.INSERT)) {
            return requested;
        }
        target.rules().checkUpdatingInput(assigned(Assignment::throughStrategy));
        return ChangelogMode.all();
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        target.rules().checkInsertedColumns(assigned(assignment -> true));
        return new DataStreamSinkProvider() {
            @Override
            public DataStreamSink<?> consumeDataStream(
                    ProviderContext ignored, DataStream<RowData> source) {
                return SharedMerge.feed(
                        table,
                        target,
                        events(OrderedUnions.of(source)),
                        table.spec().columns(),
                        EventReader.ofRowData(null));
            }
        };
    }

    private DataStream<RowData> events(DataStream<RowData> source) {
        SingleOutputStreamOperator<RowData> events =
                Copies.ofNone(source)
                        .map(toEvent, ExternalValues.rowDataInformation(table.spec().schema()))
                        .name("Merge[" + table.identifier().getObjectName() + "]: source")
                        .uid(table.uid() + ":source");
        // At another parallelism Flink would deal the rows out, and lose each key's order.
        return Wiring.chain(source, events);
    }

    private List<Column> assigned(Predicate<Assignment> included) {
        return table.spec().clauses().stream()
                .flatMap(clause -> clause.assignments().stream())
                .filter(included)
                .map(assignment -> table.spec().column(assignment.column()))
                .toList();
    }

    @Override
    public DynamicTableSink copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return "MergeInto";
    }
}
