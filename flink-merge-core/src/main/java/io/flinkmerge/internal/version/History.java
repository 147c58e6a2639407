package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;

import org.jspecify.annotations.Nullable;

import java.util.function.IntUnaryOperator;

/**
 * Keeps track of which events a column's value was built from, for one kind of strategy. It never
 * sees an event that is older than the last time the column was cleared.
 */
interface History {

    /** What a late delete or clear has left of a value. */
    enum Remainder {
        /** Exactly what newer events gave it. */
        EXACT,
        /** All of it, since the older events cannot be taken out. */
        INSEPARABLE
    }

    /**
     * Writes the history of a value that came from one event, the timeline's.
     *
     * @return the value in the form that the history describes
     */
    Cell start(Cell value, ByteWriter history);

    /**
     * Merges the event's value into the column, and writes the new history.
     *
     * @param stored the value and its history; null if the column is NULL
     * @throws BadValueException after writing both as the strategy's rules say for such a value, or
     *     neither if it is to leave no trace
     */
    void merge(@Nullable Tracked stored, Cell incoming, RowEditor row, ByteWriter history)
            throws Exception;

    /**
     * Removes from the column what is no newer than the event, and writes the new history. At least
     * one of the value's events is newer.
     */
    Remainder removeOlder(Tracked stored, RowEditor row, ByteWriter history);

    /** Copies a history, with new ids in place of its own. */
    void renumber(Cell stored, IntUnaryOperator ids, ByteWriter history);

    /** A value and its history. */
    record Tracked(Cell value, Cell history) {

        static final Tracked EMPTY = new Tracked(Cell.NO_BYTES, Cell.NO_BYTES);
    }
}
