package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;

/** Merges incoming values into one column of a row. */
public interface ColumnMerger {

    /**
     * Merges a value that is not NULL. The stored one may be.
     *
     * @throws BadValueException with the column left as the strategy's rules say for such a value
     * @throws Exception if the strategy itself fails; the column's edit is then unusable
     */
    void merge(Cell incoming, RowEditor row) throws Exception;
}
