package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Column;
import io.flinkmerge.benchmarks.workload.TreeMerge;
import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.writer.BinaryRowWriter;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.util.Collector;

import org.jspecify.annotations.Nullable;

/** What a careful user would write: one state access each way, on binary rows, with no boxing. */
class HandWrittenFold extends KeyedProcessFunction<Long, RowData, RowData> {
    private static final long serialVersionUID = 1L;

    final InternalTypeInfo<RowData> type;
    transient ValueState<RowData> state;

    private final Column.Role[] roles;
    private transient BinaryRowData buffer;
    private transient BinaryRowWriter writer;

    HandWrittenFold(Workload workload) {
        type = InternalTypeInfo.of(workload.rowType());
        roles = workload.columns().stream().map(Column::role).toArray(Column.Role[]::new);
    }

    @Override
    public void open(OpenContext context) {
        state = getRuntimeContext().getState(new ValueStateDescriptor<>("row", type));
        buffer = new BinaryRowData(roles.length);
        writer = new BinaryRowWriter(buffer);
    }

    @Override
    public void processElement(RowData event, Context context, Collector<RowData> out)
            throws Exception {
        RowData row = fold(state.value(), event);
        state.update(row);
        out.collect(row);
    }

    final RowData fold(@Nullable RowData stored, RowData event) {
        if (stored == null) {
            return event;
        }
        writer.reset();
        for (int i = 0; i < roles.length; i++) {
            if (event.isNullAt(i)) {
                copy(stored, i);
            } else if (roles[i] == Column.Role.COUNTER && !stored.isNullAt(i)) {
                writer.writeLong(i, stored.getLong(i) + event.getLong(i));
            } else if (roles[i] == Column.Role.DOCUMENT && !stored.isNullAt(i)) {
                byte[] merged =
                        TreeMerge.merge(
                                stored.getString(i).toBytes(), event.getString(i).toBytes());
                writer.writeString(i, StringData.fromBytes(merged));
            } else {
                copy(event, i);
            }
        }
        writer.complete();
        return buffer.copy();
    }

    private void copy(RowData row, int i) {
        if (row.isNullAt(i)) {
            writer.setNullAt(i);
            return;
        }
        switch (roles[i]) {
            case NUMBER, COUNTER -> writer.writeLong(i, row.getLong(i));
            case TEXT, DOCUMENT -> writer.writeString(i, row.getString(i));
            case TIME ->
                    writer.writeTimestamp(
                            i, row.getTimestamp(i, Column.TIME_PRECISION), Column.TIME_PRECISION);
        }
    }
}
