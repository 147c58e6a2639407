package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.strategy.ElementIndex.Place;

/** Puts an array and its index together, from runs of a stored array and from single elements. */
final class KeyedArrayWriter {

    private final Elements elements;
    private final byte[] stored;
    private final ElementIndex storedIndex;
    private final CellPieces array = new CellPieces();
    private final CellPieces index = new CellPieces();
    private int count;

    KeyedArrayWriter(Elements elements, byte[] stored, ElementIndex storedIndex) {
        this.elements = elements;
        this.stored = stored;
        this.storedIndex = storedIndex;
    }

    /** Adds the stored elements from one place up to another. */
    void keep(Place from, Place to) {
        elements.addRun(stored, from.position(), to.position(), array);
        if (!storedIndex.isEmpty()) {
            index.add(storedIndex.entries(from.number(), to.number()));
        }
        count += to.number() - from.number();
    }

    void add(Cell element) {
        int before = array.length();
        elements.add(element, array);
        if (!storedIndex.isEmpty()) {
            elements.pointTo(element);
            index.add(ElementIndex.entryOf(elements.key(), array.length() - before));
        }
        count++;
    }

    /** Completes the array, of which only so many of the last elements stay. */
    KeyedArrayWriter finish(int limit) {
        elements.finish(array);
        if (count <= limit) {
            return this;
        }
        Cell whole = array.toCell();
        int position = elements.body(whole).offset();
        for (int dropped = 0; dropped < count - limit; dropped++) {
            position = elements.read(whole.bytes(), position);
        }
        KeyedArrayWriter rest =
                new KeyedArrayWriter(elements, whole.bytes(), new ElementIndex(index()));
        rest.keep(new Place(count - limit, position), new Place(count, whole.end()));
        return rest.finish(limit);
    }

    Cell array() {
        return array.toCell();
    }

    Cell index() {
        return index.toCell();
    }

    void writeTo(RowEditor row, ColumnSlot column) {
        row.splice(column.cell(), array);
        if (column.hasIndex()) {
            row.splice(column.indexCell(), index);
        }
    }
}
