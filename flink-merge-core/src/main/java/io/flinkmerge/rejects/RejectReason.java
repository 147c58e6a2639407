package io.flinkmerge.rejects;

import org.apache.flink.annotation.PublicEvolving;

/** Why an event, or a part of it, was not applied as it was sent. */
@PublicEvolving
public enum RejectReason {
    /** The row, or a family that the event touches, holds a newer version. */
    STALE,

    /** The event lacks the comparison value that says how new it is. */
    MISSING_COMPARISON,

    /** The table is coalesced, and the event supplies only part of a family. */
    PARTIAL_FAMILY,

    /** Text for a MERGE_JSON column is not exactly one JSON object. */
    INVALID_JSON,

    /** A strategy or a clause failed, for instance because a sum overflowed. */
    MERGE_FAILED,

    /** The event names a column that the table lacks. The rest of it applies. */
    UNKNOWN_COLUMN,

    /** The event is, or would make its row, larger than {@code merge.max-row-size}. */
    TOO_LARGE,

    /** A column of the primary key is NULL. */
    NULL_KEY
}
