package io.flinkmerge.internal.row;

import io.flinkmerge.mode.DeleteMode;

/**
 * Columns that accept or refuse an event together: a family, or all those in no family.
 *
 * @param label names the group in messages
 * @param values the positions of its value columns
 * @param eventVersion the positions of the comparison columns that it follows, if any
 * @param storedVersion the cells of a stored row that hold its version
 * @param ownVersion whether those comparison columns are the group's own
 */
@SuppressWarnings("ArrayRecordComponent")
public record Group(
        String label,
        int[] values,
        int[] eventVersion,
        int[] storedVersion,
        boolean ownVersion,
        DeleteMode onDelete) {}
