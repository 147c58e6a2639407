package io.flinkmerge.mode;

import org.apache.flink.annotation.PublicEvolving;

/** What a NULL means in a column that an event supplies. */
@PublicEvolving
public enum NullMode {
    /** The stored value stays, unless the column's strategy is FORCE_OVERWRITE. */
    KEEP,
    /** The column becomes NULL, whatever its strategy. */
    CLEAR
}
