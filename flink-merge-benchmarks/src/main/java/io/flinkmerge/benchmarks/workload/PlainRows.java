package io.flinkmerge.benchmarks.workload;

import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A table in memory, as plain Java values: what a contender wrote, or what it should have. */
public final class PlainRows {
    private final List<Column> columns;
    private final Map<Long, @Nullable Object[]> rows = new ConcurrentHashMap<>();

    public PlainRows(Workload workload) {
        this.columns = workload.columns();
    }

    /** Folds events in the order of their time, ties in the order given. */
    public static PlainRows fold(Workload workload, Stream<RowData> events) {
        PlainRows result = new PlainRows(workload);
        events.sorted(Comparator.comparingLong(Workload::timeOf)).forEachOrdered(result::foldIn);
        return result;
    }

    /** Applies a change as an upsert target would. */
    public void write(RowData change) {
        switch (change.getRowKind()) {
            case INSERT, UPDATE_AFTER -> rows.put(change.getLong(0), valuesOf(change));
            case DELETE, UPDATE_BEFORE -> rows.remove(change.getLong(0));
        }
    }

    public int size() {
        return rows.size();
    }

    /** Counts the keys that only one table has, or whose rows differ. */
    public long keysDifferingFrom(PlainRows other) {
        return Stream.concat(rows.keySet().stream(), other.rows.keySet().stream())
                .distinct()
                .filter(key -> !Arrays.equals(rows.get(key), other.rows.get(key)))
                .count();
    }

    private void foldIn(RowData event) {
        @Nullable Object[] row =
                rows.computeIfAbsent(event.getLong(0), key -> new Object[columns.size()]);
        @Nullable Object[] values = valuesOf(event);
        for (int i = 0; i < row.length; i++) {
            Object stored = row[i];
            Object value = values[i];
            if (value != null) {
                row[i] = stored == null ? value : combine(columns.get(i), stored, value);
            }
        }
    }

    private static Object combine(Column column, Object stored, Object value) {
        return switch (column.role()) {
            case NUMBER, TEXT, TIME -> value;
            case COUNTER -> (Long) stored + (Long) value;
            case DOCUMENT ->
                    new String(TreeMerge.merge(utf8(stored), utf8(value)), StandardCharsets.UTF_8);
        };
    }

    private @Nullable Object[] valuesOf(RowData row) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            if (!row.isNullAt(i)) {
                values[i] =
                        switch (columns.get(i).role()) {
                            case NUMBER, COUNTER -> row.getLong(i);
                            case TEXT, DOCUMENT -> row.getString(i).toString();
                            case TIME -> row.getTimestamp(i, Column.TIME_PRECISION);
                        };
            }
        }
        return values;
    }

    private static byte[] utf8(Object text) {
        return ((String) text).getBytes(StandardCharsets.UTF_8);
    }
}
