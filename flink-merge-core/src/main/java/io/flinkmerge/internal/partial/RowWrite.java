package io.flinkmerge.internal.partial;

import org.apache.flink.table.data.RowData;

import java.util.BitSet;

/**
 * One key's change. Making it twice gives the same row as making it once.
 *
 * @param row the key and the merged values
 * @param updated the columns to set in a row that exists, never those of the key
 * @param inserted the columns to set in a new row, beside the key
 * @param reset the columns to give their defaults in a row that exists
 */
public record RowWrite(Kind kind, RowData row, BitSet updated, BitSet inserted, BitSet reset) {

    public RowWrite(Kind kind, RowData row, BitSet updated, BitSet inserted) {
        this(kind, row, updated, inserted, new BitSet());
    }

    /** What happens to a row that the target has, and to one that it lacks. */
    public enum Kind {
        /** Updates the row, or inserts it. */
        UPSERT,
        /** Updates the row if it exists. */
        UPDATE,
        /** Deletes the row if it exists, and inserts a new one. */
        REPLACE,
        /** Deletes the row if it exists. */
        DELETE
    }
}
