package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.strategy.InvalidJsonException;
import io.flinkmerge.internal.strategy.MissingKeyException;

import java.util.List;

/** Reads the values that events send to one column as changes to a container. */
interface ChangeReader {

    /** The shape of the column's value. */
    Shape shape();

    /**
     * The changes, which last until the next call.
     *
     * @throws InvalidJsonException if the value is text, but not that of such a container
     */
    List<Change> read(Cell value) throws InvalidJsonException;

    /** Throws if the last value had elements without a key, which were left out. */
    default void checkKeys() throws MissingKeyException {}

    /** Whether invalid text is the column's value for as long as no valid text has come. */
    default boolean keepsInvalidText() {
        return false;
    }
}
