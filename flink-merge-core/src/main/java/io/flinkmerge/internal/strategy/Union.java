package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellLookup;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;

/**
 * UNION keeps the distinct elements of both arrays: ascending if their type has an order, otherwise
 * as first seen. It is not safe to replay, because a first value stays as it was sent, and a second
 * merge would sort it.
 */
record Union() implements Strategy {

    static final Definition DEFINITION = Definition.withoutArguments(new Union(), "collect");

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        return type.is(LogicalTypeRoot.ARRAY) ? null : "an ARRAY";
    }

    /** The index is empty. That it is there shows the stored array to be a union already. */
    @Override
    public boolean keepsIndex(LogicalType type) {
        return true;
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        int cell = column.cell();
        LogicalType element = ((ArrayType) column.type()).getElementType();
        BiFunction<Cell, Cell, CellPieces> union =
                StoredTypes.hasOrder(element)
                        ? ascending(Comparator.nullsFirst(CellOrder.of(element)))
                        : Union::asFirstSeen;
        return (incoming, row) -> {
            Cell stored = row.before().valueOrNull(cell);
            if (stored == null) {
                row.set(cell, incoming);
                row.clear(column.indexCell());
                return;
            }
            if (!row.before().hasValue(column.indexCell())) {
                stored = union.apply(Cell.NO_BYTES, stored).toCell();
            }
            union.apply(stored, incoming).writeTo(row.replace(cell));
            row.set(column.indexCell(), Cell.NO_BYTES);
        };
    }

    private static BiFunction<Cell, Cell, CellPieces> ascending(Comparator<@Nullable Cell> order) {
        return (stored, incoming) -> {
            Set<@Nullable Cell> added = new TreeSet<>(order);
            added.addAll(incoming.children());
            CellPieces union = new CellPieces();
            byte[] bytes = stored.bytes();
            int copied = stored.offset();
            int position = copied;
            for (Cell element : added) {
                int comparison = 1;
                while (position < stored.end()) {
                    comparison = order.compare(Cell.atOrNull(bytes, position), element);
                    if (comparison >= 0) {
                        break;
                    }
                    position = Cell.skip(bytes, position);
                }
                if (comparison != 0) {
                    union.add(bytes, copied, position);
                    union.addChild(element);
                    copied = position;
                }
            }
            union.add(bytes, copied, stored.end());
            return union;
        };
    }

    /** Elements are compared with their headers, which makes NULL one like any other. */
    private static CellPieces asFirstSeen(Cell stored, Cell incoming) {
        CellLookup<Cell> distinct = new CellLookup<>(incoming.childCount());
        Set<Cell> added = new LinkedHashSet<>();
        for (int position = incoming.offset(); position < incoming.end(); ) {
            int next = Cell.skip(incoming.bytes(), position);
            Cell element = new Cell(incoming.bytes(), position, next - position);
            added.add(distinct.computeIfAbsent(element, Function.identity()));
            position = next;
        }
        byte[] bytes = stored.bytes();
        int position = distinct.skipUnknown(bytes, stored.offset(), stored.end());
        while (position < stored.end() && !added.isEmpty()) {
            int next = Cell.skip(bytes, position);
            added.remove(distinct.get(bytes, position, next - position));
            position = distinct.skipUnknown(bytes, next, stored.end());
        }
        CellPieces union = new CellPieces();
        union.add(stored);
        added.forEach(union::add);
        return union;
    }

    @Override
    public Optional<VersionRule> versionRule() {
        return Optional.of(new VersionRule.Distinct());
    }

    @Override
    public String toString() {
        return "UNION";
    }
}
