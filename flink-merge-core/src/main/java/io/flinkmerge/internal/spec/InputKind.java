package io.flinkmerge.internal.spec;

/** What an input sends, which decides how its retractions find their rows. */
public enum InputKind {
    /** Inserts alone, or nothing is known of it. A retraction acts on whatever its key holds. */
    EVENTS,
    /** An updating query whose retractions act on whatever their key holds. */
    CHANGES_BY_KEY,
    /** An updating query whose retractions take back the row that they equal. */
    CHANGES_BY_ROW,
    /**
     * A query of a compiled plan, which does not say. From its first change on it is matched by
     * row.
     */
    UNKNOWN;

    public boolean isUpdating() {
        return this == CHANGES_BY_KEY || this == CHANGES_BY_ROW;
    }
}
