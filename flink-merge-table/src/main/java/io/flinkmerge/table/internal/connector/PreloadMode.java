package io.flinkmerge.table.internal.connector;

/** Whether a new job starts from the rows that its target holds. */
public enum PreloadMode {
    /** If the target takes upserts and can be read to an end. */
    AUTO,

    /** Refuses a target that cannot be preloaded. */
    ALWAYS,

    NEVER
}
