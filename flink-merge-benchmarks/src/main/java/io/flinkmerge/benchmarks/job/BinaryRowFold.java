package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Column;
import io.flinkmerge.benchmarks.workload.TreeMerge;
import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryRowData;
import org.apache.flink.table.data.writer.BinaryRowWriter;

import org.jspecify.annotations.Nullable;

/** The fold that a careful user would write: on binary rows, with no boxing and no decoding. */
public final class BinaryRowFold {
    private final Column.Role[] roles;
    private final BinaryRowData buffer;
    private final BinaryRowWriter writer;

    public BinaryRowFold(Workload workload) {
        roles = workload.columns().stream().map(Column::role).toArray(Column.Role[]::new);
        buffer = new BinaryRowData(roles.length);
        writer = new BinaryRowWriter(buffer);
    }

    /** Returns the new row, which is the event itself if nothing is stored. */
    public RowData apply(@Nullable RowData stored, RowData event) {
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
            case LIST -> throw new IllegalArgumentException("This fold takes no arrays.");
            case TIME ->
                    writer.writeTimestamp(
                            i, row.getTimestamp(i, Column.TIME_PRECISION), Column.TIME_PRECISION);
        }
    }
}
