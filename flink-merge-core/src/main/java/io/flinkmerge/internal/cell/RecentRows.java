package io.flinkmerge.internal.cell;

/**
 * The last two rows whose cells were found. A row and its successor pass several steps, each of
 * which would otherwise walk through them again.
 */
public final class RecentRows {

    private Cells older;
    private Cells newer;

    public RecentRows(int cellCount) {
        older = new Cells(cellCount);
        newer = new Cells(cellCount);
    }

    /** The row's cells, which last until two other rows have been seen. */
    public Cells cellsOf(byte[] row) {
        return newer.bytes() == row ? newer : replaceOlder().pointTo(row);
    }

    void add(Cells found) {
        if (newer.bytes() != found.bytes()) {
            replaceOlder().copyFrom(found);
        }
    }

    /** The place for the next row's cells. */
    Cells replaceOlder() {
        Cells reused = older;
        older = newer;
        newer = reused;
        return reused;
    }
}
