package io.flinkmerge.benchmarks.workload;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A table in memory, as plain Java values: what a contender wrote, or what it should have. */
public final class PlainRows {
    private final List<Column> columns;
    private final Fields fields;
    private final Map<Long, @Nullable Object[]> rows = new ConcurrentHashMap<>();

    public PlainRows(Workload workload) {
        this.columns = workload.columns();
        this.fields = new Fields(workload);
    }

    /**
     * Folds events in the order of their time, ties in the order given. Those with no time go last,
     * and an update's old row is skipped.
     */
    public static PlainRows fold(Workload workload, Stream<RowData> events) {
        PlainRows result = new PlainRows(workload);
        events.filter(event -> event.getRowKind() != RowKind.UPDATE_BEFORE)
                .sorted(Comparator.comparingLong(PlainRows::turnOf))
                .forEachOrdered(result::foldIn);
        return result;
    }

    /** Applies a change as an upsert target would. */
    public void write(RowData change) {
        write(change.getRowKind(), fields.valuesOf(change));
    }

    /** Applies a change whose first value is its key. */
    public void write(RowKind kind, @Nullable Object[] values) {
        Long key = (Long) Objects.requireNonNull(values[0]);
        switch (kind) {
            case INSERT, UPDATE_AFTER -> rows.put(key, values);
            case DELETE, UPDATE_BEFORE -> rows.remove(key);
        }
    }

    public int size() {
        return rows.size();
    }

    /** Counts the keys that only one table has, or whose rows differ. */
    public long keysDifferingFrom(PlainRows other) {
        return Stream.concat(rows.keySet().stream(), other.rows.keySet().stream())
                .distinct()
                .filter(key -> !Arrays.deepEquals(rows.get(key), other.rows.get(key)))
                .count();
    }

    private void foldIn(RowData event) {
        @Nullable Object[] row =
                rows.computeIfAbsent(event.getLong(0), key -> new Object[columns.size()]);
        @Nullable Object[] values = fields.valuesOf(event);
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
            case NUMBER, TEXT, LIST, TIME -> value;
            case COUNTER -> (Long) stored + (Long) value;
            case DOCUMENT ->
                    new String(TreeMerge.merge(utf8(stored), utf8(value)), StandardCharsets.UTF_8);
        };
    }

    private static long turnOf(RowData event) {
        return event.isNullAt(event.getArity() - 1) ? Long.MAX_VALUE : Workload.timeOf(event);
    }

    private static byte[] utf8(Object text) {
        return ((String) text).getBytes(StandardCharsets.UTF_8);
    }
}
