package io.flinkmerge.table.internal.connector;

/** Whether a new job starts from the rows that its target holds. */
public enum PreloadMode {
    /** If the target takes updates and can be read to an end, and the job has no lookups. */
    AUTO,

    /** Refuses a target that cannot be preloaded. */
    ALWAYS,

    NEVER
}
