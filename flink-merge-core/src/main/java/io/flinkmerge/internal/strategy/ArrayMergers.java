package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.strategy.ColumnMergers.Combiner;
import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.ArrayType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** APPEND and UNION, which never decode an element. */
final class ArrayMergers {

    private ArrayMergers() {}

    static ColumnMerger append(int cell, Optional<Integer> limit) {
        return limit.isPresent()
                ? appendLast(cell, limit.get())
                : ColumnMergers.combining(cell, ArrayMergers::concatenate);
    }

    static Combiner union(ArrayType type) {
        boolean sorted = StoredTypes.hasOrder(type.getElementType());
        Comparator<@Nullable Cell> order =
                Comparator.nullsFirst(
                        sorted ? CellOrder.of(type.getElementType()) : Cell.BYTE_ORDER);
        return (stored, incoming, out) -> {
            List<@Nullable Cell> all = join(stored, incoming);
            if (sorted) {
                // The stored part is one ascending run as a rule, so this takes linear time.
                all.sort(order);
                out.writeNested(withoutEqualNeighbours(all, order));
            } else {
                Set<@Nullable Cell> seen = new TreeSet<>(order);
                out.writeNested(all.stream().filter(seen::add).toList());
            }
        };
    }

    private static void concatenate(Cell stored, Cell incoming, CellWriter out) {
        int mark = out.beginNested();
        out.writeChildrenOf(stored);
        out.writeChildrenOf(incoming);
        out.endNested(mark);
    }

    private static ColumnMerger appendLast(int cell, int limit) {
        return (incoming, row) -> {
            List<@Nullable Cell> all = join(row.before().valueOrNull(cell), incoming);
            row.replace(cell).writeNested(all.subList(Math.max(0, all.size() - limit), all.size()));
        };
    }

    private static List<@Nullable Cell> join(@Nullable Cell stored, Cell incoming) {
        List<@Nullable Cell> all = stored == null ? new ArrayList<>() : stored.children();
        all.addAll(incoming.children());
        return all;
    }

    private static List<@Nullable Cell> withoutEqualNeighbours(
            List<@Nullable Cell> sorted, Comparator<@Nullable Cell> order) {
        List<@Nullable Cell> distinct = new ArrayList<>(sorted.size());
        for (int i = 0; i < sorted.size(); i++) {
            if (i == 0 || order.compare(sorted.get(i - 1), sorted.get(i)) != 0) {
                distinct.add(sorted.get(i));
            }
        }
        return distinct;
    }
}
