package io.flinkmerge.internal.loading;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.row.Key;

/** What can be told from a key alone. */
public final class Keys {

    private Keys() {}

    /** False if a column is NULL, or if the event was malformed or too large to have a key. */
    public static boolean isWhole(Key key) {
        return key.bytes().length > 0 && !Cell.of(key.bytes()).children().contains(null);
    }
}
