package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

/** The stored rows of a subtask. */
interface RowStore {

    @Nullable StoredRow get(Key key) throws IOException;

    /** Replaces the row that was last read; null removes it. */
    void update(Key key, @Nullable StoredRow row) throws IOException;

    /** How many reads a cache has had to pass on to the state backend. */
    default long misses() {
        return 0;
    }

    /** Writes to the state backend all that it does not hold yet. */
    default void flush() throws IOException {}

    /** Says how much of the heap the store may fill from now on. */
    default void resize(long bytes) throws IOException {}
}
