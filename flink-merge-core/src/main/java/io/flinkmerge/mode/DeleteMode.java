package io.flinkmerge.mode;

import org.apache.flink.annotation.PublicEvolving;

/** What a delete does: a {@code -D} row, or an event whose delete column is true. */
@PublicEvolving
public enum DeleteMode {
    /** Removes the row unless it is newer than the delete. A revived key starts empty. */
    DELETE_ROW,

    /**
     * Sets the families that the delete writes to to NULL, and removes the row when no value is
     * left. A delete that writes to no family acts as {@link #DELETE_ROW}.
     */
    CLEAR_FAMILIES,

    /** Nothing; the delete is counted. */
    IGNORE
}
