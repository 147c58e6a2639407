package io.flinkmerge.rejects;

import org.apache.flink.annotation.PublicEvolving;

/** Why an event, or a part of it, was not applied as it was sent. */
@PublicEvolving
public enum RejectReason {
    /**
     * The row or a family holds a newer version, or the event is beyond {@code merge.max-lateness}.
     */
    STALE,

    /** The event lacks the comparison value that says how new it is. */
    MISSING_COMPARISON,

    /** The table is coalesced, and the event supplies only part of a family. */
    PARTIAL_FAMILY,

    /** Text is not the JSON that its column's strategy takes, such as exactly one object. */
    INVALID_JSON,

    /** A strategy or a clause failed, for instance on an overflow or an element without its key. */
    MERGE_FAILED,

    /** The event names a column that the table lacks. The rest of it applies. */
    UNKNOWN_COLUMN,

    /** The event is, or would make its row, larger than {@code merge.max-row-size}. */
    TOO_LARGE,

    /** A column of the primary key is NULL. */
    NULL_KEY,
    /** The event's error column says that its message could not be read. */
    MALFORMED,
    /**
     * A delete came too late to be taken out of a sum, a first value or an extreme, which stays.
     */
    LATE_DELETE,
    /** A path update is malformed or does not fit the document, which stays as it was. */
    PATCH_FAILED,
    /** A NOT NULL column has no value. The row is kept, and written once it is whole. */
    INCOMPLETE_ROW,
    /** The target cannot hold a value of the event, or refused the row that it made. */
    TARGET_REFUSED
}
