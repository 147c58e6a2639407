package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/**
 * A row's cell of stamps: for each column, the id of the newest version that reached it. One
 * instance is loaded with row after row.
 *
 * <p>Neighbouring columns tend to come in one event, so the cell holds a run of equal ids once.
 */
public final class Stamps {

    private static final int ENDS_IN_DELETE = 1;

    /** Format 2 has an id for each column. */
    private static final int HAS_RUNS = 2;

    /** By the column's position. */
    final int[] ids;

    /** Whether the row's newest event is a delete. */
    boolean endsInDelete;

    /** Whether {@link #writeTo} would give other bytes for the same ids. */
    boolean isOfOldForm;

    Stamps(int columnCount) {
        ids = new int[columnCount];
    }

    /**
     * The cell for columns that have changed.
     *
     * @param sources for each new column, the position of the old one whose stamp it keeps, or -1
     */
    public static Cell convert(Cell cell, int oldColumnCount, int[] sources) {
        Stamps old = new Stamps(oldColumnCount).load(cell);
        Stamps converted = new Stamps(sources.length);
        converted.endsInDelete = old.endsInDelete;
        Arrays.setAll(converted.ids, i -> sources[i] < 0 ? VersionTable.NONE : old.ids[sources[i]]);
        return converted.writeTo(new ByteWriter());
    }

    /** A row without the cell has no ids. */
    Stamps load(@Nullable Cell cell) {
        ByteReader reader = new ByteReader(cell == null ? Cell.NO_BYTES : cell);
        int flags = reader.hasMore() ? reader.readInt() : HAS_RUNS;
        isOfOldForm = (flags & HAS_RUNS) == 0;
        int runBit = isOfOldForm ? 0 : 1;
        endsInDelete = (flags & ENDS_IN_DELETE) != 0;
        int column = 0;
        while (reader.hasMore()) {
            int head = reader.readInt();
            int end = column + ((head & runBit) == 0 ? 1 : reader.readInt());
            Arrays.fill(ids, column, end, head >>> runBit);
            column = end;
        }
        Arrays.fill(ids, column, ids.length, VersionTable.NONE);
        return this;
    }

    /** The cell, which lasts until the writer is next used. */
    Cell writeTo(ByteWriter out) {
        out.reset().writeByte(HAS_RUNS | (endsInDelete ? ENDS_IN_DELETE : 0));
        int start = 0;
        for (int end = 1; end <= ids.length; end++) {
            if (end == ids.length || ids[end] != ids[start]) {
                boolean isRun = end - start > 1;
                out.writeNumber((long) ids[start] << 1 | (isRun ? 1 : 0));
                if (isRun) {
                    out.writeNumber(end - start);
                }
                start = end;
            }
        }
        return out.contents();
    }
}
