package io.flinkmerge.mode;

import org.apache.flink.annotation.PublicEvolving;

/** What a key means that state does not hold. */
@PublicEvolving
public enum MissPolicy {
    /** A new row, which replaces whatever the target holds for the key. */
    NEW_ROW,
    /** The row is read from the target before the key's events apply. */
    LOOKUP
}
