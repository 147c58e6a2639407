package io.flinkmerge.internal.row;

/**
 * A row or tombstone as state holds it.
 *
 * @param layout that of the job which wrote it, as the heap backend restores rows unconverted
 * @param acceptedAt the processing time of its last accepted event, or {@link #UNTIMED}
 */
@SuppressWarnings("ArrayRecordComponent")
public record StoredRow(CellSchema layout, byte[] cells, long acceptedAt) {

    /** For rows that were written without a time to live. */
    public static final long UNTIMED = -1;
}
