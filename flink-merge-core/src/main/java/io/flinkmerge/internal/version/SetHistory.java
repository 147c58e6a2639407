package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.LogicalType;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;

/**
 * For an array of distinct elements in ascending order. The history is the newest version of each.
 * Types without an order go by their bytes: which was seen first would depend on the deletes.
 */
final class SetHistory implements History {

    private final int cell;
    private final Comparator<@Nullable Cell> order;
    private final Timeline timeline;
    private final ByteWriter array = new ByteWriter();

    SetHistory(int cell, LogicalType element, Timeline timeline) {
        this.cell = cell;
        this.order =
                Comparator.nullsFirst(
                        StoredTypes.hasOrder(element) ? CellOrder.of(element) : Cell.BYTE_ORDER);
        this.timeline = timeline;
    }

    @Override
    public Cell start(Cell value, ByteWriter history) {
        return union(Tracked.EMPTY, value, history);
    }

    @Override
    public void merge(@Nullable Tracked stored, Cell incoming, RowEditor row, ByteWriter history) {
        row.set(cell, stored == null ? start(incoming, history) : union(stored, incoming, history));
    }

    @Override
    public Remainder removeOlder(Tracked stored, RowEditor row, ByteWriter history) {
        array.reset();
        ByteReader ids = new ByteReader(stored.history());
        for (ByteReader elements = new ByteReader(stored.value()); elements.hasMore(); ) {
            Cell element = elements.readWholeCell();
            int id = ids.readInt();
            if (timeline.isNewer(id)) {
                array.write(element);
                history.writeNumber(id);
            }
        }
        row.set(cell, array.contents());
        return Remainder.EXACT;
    }

    @Override
    public void renumber(Cell stored, IntUnaryOperator ids, ByteWriter history) {
        for (ByteReader old = new ByteReader(stored); old.hasMore(); ) {
            history.writeNumber(ids.applyAsInt(old.readInt()));
        }
    }

    private Cell union(Tracked stored, Cell incoming, ByteWriter history) {
        Set<@Nullable Cell> added = new TreeSet<>(order);
        added.addAll(incoming.children());
        ByteReader elements = new ByteReader(stored.value());
        ByteReader ids = new ByteReader(stored.history());
        array.reset();
        for (Cell element : added) {
            int elementsFrom = elements.position();
            int idsFrom = ids.position();
            int comparison = skipLesser(element, elements, ids);
            array.write(stored.value().bytes(), elementsFrom, elements.position());
            history.write(stored.history().bytes(), idsFrom, ids.position());
            if (comparison == 0) {
                elements.readWholeCell();
            }
            array.writeCell(element);
            history.writeNumber(
                    timeline.newerOf(comparison == 0 ? ids.readInt() : VersionTable.NONE));
        }
        array.write(elements.rest());
        history.write(ids.rest());
        return array.contents();
    }

    /** Stops at the first stored element that is not less, and returns 0 if that one is equal. */
    private int skipLesser(@Nullable Cell element, ByteReader elements, ByteReader ids) {
        while (elements.hasMore()) {
            int start = elements.position();
            int comparison = order.compare(elements.readCell(), element);
            if (comparison >= 0) {
                elements.moveTo(start);
                return comparison;
            }
            ids.readInt();
        }
        return 1;
    }
}
