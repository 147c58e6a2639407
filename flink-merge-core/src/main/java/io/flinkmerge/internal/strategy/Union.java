package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.cell.SortedCells;
import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;

import static java.util.Objects.requireNonNullElse;

/**
 * UNION keeps the distinct elements of both arrays: ascending if their type has an order, otherwise
 * as first seen.
 */
record Union() implements Strategy {

    static final Definition DEFINITION = Definition.withoutArguments(new Union(), "collect");

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        return type.is(LogicalTypeRoot.ARRAY) ? null : "an ARRAY";
    }

    /** Even an empty index shows the stored array to be a union already. */
    @Override
    public Optional<String> indexForm(LogicalType type) {
        return Optional.of(
                StoredTypes.hasOrder(elementOf(type))
                        ? ""
                        : this + " on " + type.asSummaryString());
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        LogicalType element = elementOf(column.type());
        return StoredTypes.hasOrder(element)
                ? ascending(column, Comparator.nullsFirst(CellOrder.of(element)))
                : asFirstSeen(column);
    }

    @Override
    public Optional<ColumnMerger> withdrawal(ColumnSlot column) {
        Elements elements = new WholeElements();
        return Optional.of(Remainder.ofArray(column, elements::without));
    }

    private static LogicalType elementOf(LogicalType array) {
        return ((ArrayType) array).getElementType();
    }

    private static Cell storedIn(RowEditor row, ColumnSlot column) {
        return requireNonNullElse(row.before().valueOrNull(column.cell()), Cell.NO_BYTES);
    }

    private static ColumnMerger ascending(ColumnSlot column, Comparator<@Nullable Cell> order) {
        return (incoming, row) -> {
            Cell stored = storedIn(row, column);
            if (!row.before().hasValue(column.indexCell())) {
                stored = insert(Cell.NO_BYTES, stored, order).toCell();
            }
            row.splice(column.cell(), insert(stored, incoming, order));
            row.set(column.indexCell(), Cell.NO_BYTES);
        };
    }

    private static CellPieces insert(Cell sorted, Cell incoming, Comparator<@Nullable Cell> order) {
        Set<@Nullable Cell> added = new TreeSet<>(order);
        added.addAll(incoming.children());
        CellPieces union = new CellPieces();
        byte[] bytes = sorted.bytes();
        int copied = sorted.offset();
        int position = copied;
        for (Cell element : added) {
            IntUnaryOperator comparison = at -> order.compare(Cell.atOrNull(bytes, at), element);
            position = SortedCells.seek(bytes, position, sorted.end(), 1, comparison);
            if (position == sorted.end() || comparison.applyAsInt(position) != 0) {
                union.add(bytes, copied, position);
                union.addChild(element);
                copied = position;
            }
        }
        union.add(bytes, copied, sorted.end());
        return union;
    }

    /** An update by key, where each element is its own. */
    private static ColumnMerger asFirstSeen(ColumnSlot column) {
        Elements elements = new WholeElements();
        return (incoming, row) -> {
            Cell stored = storedIn(row, column);
            Cell index = row.before().valueOrNull(column.indexCell());
            if (index == null) {
                stored = new KeyedUpdate(elements, stored).applyTo(null, null).array();
            }
            new KeyedUpdate(elements, incoming).applyTo(stored, index).writeTo(row, column);
        };
    }

    @Override
    public boolean hasWithdrawal() {
        return true;
    }

    @Override
    public boolean isAssociative() {
        return true;
    }

    @Override
    public boolean gathers() {
        return true;
    }

    @Override
    public boolean isSafeToReplay() {
        return true;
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
