package io.flinkmerge.internal.version;

import io.flinkmerge.strategy.JsonMode;

/**
 * How a value is read as changes.
 *
 * @param isPatch false for a value that a row already held, which removes nothing
 */
record PatchRules(JsonMode mode, boolean isPatch) {

    boolean mergesNested() {
        return mode != JsonMode.OVERRIDE;
    }

    boolean removesNulls() {
        return isPatch && mode == JsonMode.MERGE_PATCH;
    }
}
