package io.flinkmerge.internal.json;

/** What a patch's nested objects and nulls mean. */
enum Mode {
    APPEND,
    OVERRIDE,
    MERGE_PATCH;

    boolean mergesNestedObjects() {
        return this != OVERRIDE;
    }

    boolean removesNulls() {
        return this == MERGE_PATCH;
    }
}
