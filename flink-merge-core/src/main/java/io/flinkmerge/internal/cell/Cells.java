package io.flinkmerge.internal.cell;

import org.jspecify.annotations.Nullable;

import java.util.BitSet;

/** Finds the cells of a row by position. One instance is pointed at row after row. */
public final class Cells {

    private final int[] starts;
    private byte[] bytes = {};

    /** An index of the first {@code count} cells. */
    public Cells(int count) {
        this.starts = new int[count + 1];
    }

    public Cells pointTo(byte[] row) {
        if (row != bytes) {
            bytes = row;
            int position = 0;
            for (int i = 1; i < starts.length; i++) {
                position = Cell.skip(row, position);
                starts[i] = position;
            }
        }
        return this;
    }

    /** Takes over what another index, of at least as many cells, has found. */
    Cells copyFrom(Cells other) {
        bytes = other.bytes;
        System.arraycopy(other.starts, 0, starts, 0, starts.length);
        return this;
    }

    /** Turns to a row whose cells the caller knows. */
    int[] startsToFill(byte[] row) {
        bytes = row;
        return starts;
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Where the cell's header is, which is also where the cell before it ends. */
    public int start(int cell) {
        return starts[cell];
    }

    /** Whether the cell is a value or NULL, as opposed to absent. */
    public boolean isSupplied(int cell) {
        return bytes[starts[cell]] != Cell.ABSENT;
    }

    public boolean hasValue(int cell) {
        return Cell.isValue(bytes, starts[cell]);
    }

    /** Whether a BOOLEAN cell is TRUE, as opposed to FALSE, NULL or absent. */
    public boolean isTrue(int cell) {
        return hasValue(cell) && value(cell).asLong() != 0;
    }

    public boolean hasAnyValue(int[] cells) {
        for (int cell : cells) {
            if (hasValue(cell)) {
                return true;
            }
        }
        return false;
    }

    public boolean suppliesAny(int[] cells) {
        for (int cell : cells) {
            if (isSupplied(cell)) {
                return true;
            }
        }
        return false;
    }

    /** Those of the given cells that are a value or NULL. */
    public BitSet suppliedAmong(BitSet cells) {
        long[] words = new long[(starts.length + Long.SIZE - 1) / Long.SIZE];
        for (int cell = 0; cell < starts.length - 1; cell++) {
            words[cell / Long.SIZE] |= isSupplied(cell) ? 1L << cell : 0;
        }
        BitSet supplied = BitSet.valueOf(words);
        supplied.and(cells);
        return supplied;
    }

    /** The value of a cell that has one. */
    public Cell value(int cell) {
        return Cell.at(bytes, starts[cell]);
    }

    public @Nullable Cell valueOrNull(int cell) {
        return Cell.atOrNull(bytes, starts[cell]);
    }
}
