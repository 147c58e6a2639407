package io.flinkmerge.benchmarks.workload;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Describes a stream of events.
 *
 * @param width the sections of a {@code PROFILE} document, the keys of a {@code LARGE_PATCH}
 *     document, the distinct elements of {@code LISTS}, and otherwise the number of value columns
 */
public record Workload(Kind kind, int keys, int width) implements Serializable {
    public static final Workload PROFILE = new Workload(Kind.PROFILE, 100_000, 6);
    public static final Workload WIDE = new Workload(Kind.WIDE, 1_000_000, 32);
    public static final Workload DISORDER = new Workload(Kind.DISORDER, 100_000, 32);

    /** How far behind an event of {@code DISORDER} can be, and how far its watermark lags. */
    public static final Duration MAX_DELAY = Duration.ofSeconds(2);

    public static final int FAMILIES = 4;
    public static final int CHANGE_LOGS = 2;

    /** What events hold, and how they fall on keys and in time. */
    public enum Kind {
        /** Small patches of a nested document, a name and a counter, on Zipf-distributed keys. */
        PROFILE,
        /** As {@code PROFILE}, but the document is flat and a patch replaces all of its values. */
        LARGE_PATCH,
        /** Each event fills one of four families of columns, on uniform keys. */
        WIDE,
        /** As {@code WIDE}, out of order but never late. */
        DISORDER,
        /** As {@code WIDE}, on a tenth of the keys that moves on, so that old keys fall silent. */
        DRIFTING,
        /** As {@code WIDE}, each on a key that no event has had. */
        NEW_KEYS,
        /** Each event brings one element of an array, on uniform keys. */
        LISTS,
        /** The change logs of two tables, each with half of the columns, and with no time. */
        CHANGES
    }

    public Workload withKind(Kind kind) {
        return new Workload(kind, keys, width);
    }

    public Workload withKeys(int keys) {
        return new Workload(kind, keys, width);
    }

    public Workload withWidth(int width) {
        return new Workload(kind, keys, width);
    }

    public boolean hasDocument() {
        return kind == Kind.PROFILE || kind == Kind.LARGE_PATCH;
    }

    public boolean outOfOrder() {
        return kind == Kind.DISORDER;
    }

    public boolean updating() {
        return kind == Kind.CHANGES;
    }

    /** Returns the key, the value columns and the event time. */
    public List<Column> columns() {
        List<Column> columns = new ArrayList<>();
        columns.add(new Column("id", Column.Role.NUMBER));
        if (hasDocument()) {
            columns.add(new Column("attributes", Column.Role.DOCUMENT));
            columns.add(new Column("name", Column.Role.TEXT));
            columns.add(new Column("score", Column.Role.COUNTER));
        } else if (kind == Kind.LISTS) {
            columns.add(new Column("items", Column.Role.LIST));
        } else {
            for (int i = 0; i < width; i++) {
                columns.add(
                        new Column("c" + i, i % 2 == 0 ? Column.Role.NUMBER : Column.Role.TEXT));
            }
        }
        columns.add(new Column("ts", Column.Role.TIME));
        return columns;
    }

    public List<Column> valueColumns() {
        List<Column> columns = columns();
        return columns.subList(1, columns.size() - 1);
    }

    /** Returns one of several equal parts of the value columns. */
    public List<Column> part(int index, int parts) {
        return valueColumns().subList(index * width / parts, (index + 1) * width / parts);
    }

    public RowType rowType() {
        List<Column> columns = columns();
        return RowType.of(
                columns.stream().map(Column::type).toArray(LogicalType[]::new),
                columns.stream().map(Column::name).toArray(String[]::new));
    }

    public InternalTypeInfo<RowData> typeInformation() {
        return InternalTypeInfo.of(rowType());
    }

    public static long timeOf(RowData row) {
        return row.getTimestamp(row.getArity() - 1, Column.TIME_PRECISION).getMillisecond();
    }
}
