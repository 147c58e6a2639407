package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellCodec;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.types.ExternalValues;
import io.flinkmerge.strategy.CustomStrategy;
import io.flinkmerge.strategy.JsonMode;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import java.util.Comparator;

/** Picks the merger for a column's strategy and type. */
public final class ColumnMergers {

    /** Combines two values, writing exactly one cell. */
    interface Combiner {
        void combine(Cell stored, Cell incoming, CellWriter out) throws Exception;
    }

    private ColumnMergers() {}

    /** Whether the column's merger keeps an index in a cell of its own. */
    public static boolean keepsIndex(Column column) {
        return column.mergesBy(MergeStrategy.Kind.MERGE_JSON)
                && column.type().is(LogicalTypeRoot.VARCHAR);
    }

    /**
     * The merger for a value column.
     *
     * @param indexCell where the row holds the column's index, if it {@link #keepsIndex keeps one}
     * @param declaredType the column's type as the user gave it, for a custom strategy
     */
    public static ColumnMerger of(
            Column column, int indexCell, LogicalType declaredType, ClassLoader classLoader) {
        int cell = column.position();
        LogicalType type = column.type();
        MergeStrategy strategy = column.strategy();
        return switch (strategy.kind()) {
            case OVERWRITE, FORCE_OVERWRITE -> (incoming, row) -> row.set(cell, incoming);
            case IGNORE -> combining(cell, (stored, incoming, out) -> out.write(stored));
            case MAX -> keeping(cell, CellOrder.of(type));
            case MIN -> keeping(cell, CellOrder.of(type).reversed());
            case INCREMENT -> combining(cell, Sums.of(type));
            case APPEND -> ArrayMergers.append(cell, strategy.argument(Integer.class));
            case UNION -> combining(cell, ArrayMergers.union((ArrayType) type));
            case MERGE_JSON -> {
                JsonMode mode = strategy.argument(JsonMode.class).orElseThrow();
                yield keepsIndex(column)
                        ? new JsonTextMerger(cell, indexCell, mode)
                        : new StructureMerger(cell, type, mode);
            }
            case CUSTOM -> {
                CustomStrategy<?> custom = strategy.argument(CustomStrategy.class).orElseThrow();
                yield combining(cell, custom(custom, type, declaredType, classLoader));
            }
        };
    }

    /** Keeps the stored value unless the incoming one is greater. */
    private static ColumnMerger keeping(int cell, Comparator<Cell> order) {
        return (incoming, row) -> {
            Cell stored = row.before().valueOrNull(cell);
            if (stored == null || order.compare(incoming, stored) > 0) {
                row.set(cell, incoming);
            }
        };
    }

    /** Takes a first value as it is. */
    static ColumnMerger combining(int cell, Combiner combiner) {
        return (incoming, row) -> {
            if (row.before().hasValue(cell)) {
                combiner.combine(row.before().value(cell), incoming, row.replace(cell));
            } else {
                row.set(cell, incoming);
            }
        };
    }

    private static <T> Combiner custom(
            CustomStrategy<T> strategy,
            LogicalType type,
            LogicalType declaredType,
            ClassLoader classLoader) {
        Class<T> valueClass = strategy.valueClass();
        CellCodec codec = CellCodec.of(type);
        ExternalValues values =
                new ExternalValues(DataTypes.of(declaredType).bridgedTo(valueClass), classLoader);
        return (stored, incoming, out) -> {
            T merged =
                    strategy.merge(
                            valueClass.cast(values.toExternal(codec.read(stored))),
                            valueClass.cast(values.toExternal(codec.read(incoming))));
            codec.write(merged == null ? null : values.toInternal(merged), out);
        };
    }
}
