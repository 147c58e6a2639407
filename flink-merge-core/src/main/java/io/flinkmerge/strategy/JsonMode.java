package io.flinkmerge.strategy;

import org.apache.flink.annotation.PublicEvolving;

/**
 * How {@link MergeStrategy#mergeJson()} treats a key that the patch holds. In every mode keys that
 * the patch lacks stay, and an array, a scalar or a value of another type replaces what is stored.
 */
@PublicEvolving
public enum JsonMode {
    /** Objects merge at every depth, and a JSON null is stored as a value. */
    APPEND,

    /**
     * Each top-level key of the patch replaces the stored one; a JSON null is stored as a value.
     */
    OVERRIDE,

    /** RFC 7396: objects merge at every depth, and a JSON null removes its key. */
    MERGE_PATCH
}
