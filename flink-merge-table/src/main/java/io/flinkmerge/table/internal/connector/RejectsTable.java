package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.types.ExternalValues;
import io.flinkmerge.rejects.Rejection;
import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.delegate.sink.DelegatedSink;
import io.flinkmerge.table.internal.flink.Wiring;

import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.logical.RowType;

import java.util.List;

/** The table under {@code rejects.*}, which gets a row for each reason that an event met. */
public final class RejectsTable {

    private static final RowType ROW_TYPE =
            (RowType)
                    DataTypes.ROW(
                                    DataTypes.FIELD("reason", DataTypes.STRING()),
                                    DataTypes.FIELD("detail", DataTypes.STRING()),
                                    DataTypes.FIELD("event", DataTypes.STRING()),
                                    DataTypes.FIELD("applied", DataTypes.BOOLEAN()),
                                    DataTypes.FIELD("rejected_at", DataTypes.TIMESTAMP(3)))
                            .getLogicalType();

    private final DelegatedSink sink;

    RejectsTable(DynamicTableFactory.Context owner) {
        this.sink =
                new DelegatedSink(
                        DelegatedTable.fromOptions(
                                owner,
                                MergeOptions.REJECTS_PREFIX,
                                ROW_TYPE,
                                List.of(),
                                List.of()));
    }

    DataStreamSink<?> write(SingleOutputStreamOperator<RowData> merge, String uid) {
        SingleOutputStreamOperator<RowData> rows =
                merge.getSideOutput(Rejection.TAG)
                        .map(RejectsTable::toRow, ExternalValues.rowDataInformation(ROW_TYPE))
                        .name(merge.getName() + ": rejects")
                        .uid(uid + ":rejects");
        return sink.write(Wiring.chain(merge, rows), uid + ":rejects");
    }

    private static RowData toRow(Rejection rejection) {
        return GenericRowData.of(
                StringData.fromString(rejection.reason().name()),
                StringData.fromString(rejection.detail()),
                StringData.fromString(rejection.event()),
                rejection.applied(),
                TimestampData.fromInstant(rejection.rejectedAt()));
    }
}
