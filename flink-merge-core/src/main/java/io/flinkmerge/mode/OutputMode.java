package io.flinkmerge.mode;

import org.apache.flink.annotation.PublicEvolving;

/** The kind of changelog that a merge emits. Every row in it is whole. */
@PublicEvolving
public enum OutputMode {
    /** {@code +I} for a new row, {@code +U} for a change and {@code -D} for a delete. */
    UPSERT,

    /** As {@link #UPSERT}, with the old row as {@code -U} ahead of each {@code +U}. */
    RETRACT,

    /** One {@code +I} for each change. Deletes cannot be expressed. */
    APPEND
}
