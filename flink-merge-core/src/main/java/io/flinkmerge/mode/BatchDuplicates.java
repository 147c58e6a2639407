package io.flinkmerge.mode;

import org.apache.flink.annotation.PublicEvolving;

/** What a batch job does with several events for one key. Streaming jobs merge them all. */
@PublicEvolving
public enum BatchDuplicates {
    /** Applies them all, in order. */
    MERGE,

    /** Applies only the last. */
    KEEP_LAST
}
