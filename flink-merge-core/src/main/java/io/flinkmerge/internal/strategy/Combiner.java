package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.RowEditor;

/** Combines a stored and an incoming value, neither of them NULL. */
interface Combiner {

    /** Writes exactly one cell, or throws. */
    void combine(Cell stored, Cell incoming, CellWriter out) throws Exception;

    /** Makes the result the value of a cell, which a bad value leaves as it was. */
    default void combineInto(RowEditor row, int cell, Cell stored, Cell incoming) throws Exception {
        try {
            combine(stored, incoming, row.replace(cell));
        } catch (BadValueException e) {
            row.revert(cell);
            throw e;
        }
    }

    /** A merger that takes a first value as it is. */
    static ColumnMerger merger(ColumnSlot column, Combiner combiner) {
        int cell = column.cell();
        return (incoming, row) -> {
            if (row.before().hasValue(cell)) {
                combiner.combineInto(row, cell, row.before().value(cell), incoming);
            } else {
                row.set(cell, incoming);
            }
        };
    }
}
