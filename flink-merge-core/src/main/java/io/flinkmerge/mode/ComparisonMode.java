package io.flinkmerge.mode;

import org.apache.flink.annotation.PublicEvolving;

/** How several comparison columns decide whether an event is stale. */
@PublicEvolving
public enum ComparisonMode {
    /** Compares the columns in order, NULL lowest, and stores them together. */
    TUPLE,

    /** Each event holds exactly one of the columns, which is compared with its stored value. */
    INDEPENDENT
}
