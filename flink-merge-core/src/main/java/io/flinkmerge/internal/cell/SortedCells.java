package io.flinkmerge.internal.cell;

import java.util.function.IntUnaryOperator;

/** Searches a sorted run of entries, each of which is one cell or several. */
public final class SortedCells {

    private static final int LONGEST_LEAP = 256;

    private SortedCells() {}

    /**
     * The position of the first entry that is not below the wanted one, or else the end. Cells can
     * only be reached one after another, but a step costs far less than a comparison.
     *
     * @param comparison compares the entry at a position with the wanted one
     */
    public static int seek(
            byte[] bytes, int from, int end, int cellsPerEntry, IntUnaryOperator comparison) {
        int entry = from;
        while (entry < end && comparison.applyAsInt(entry) < 0) {
            for (int leap = 2; ; leap = Math.min(2 * leap, LONGEST_LEAP)) {
                int far = skip(bytes, entry, end, leap * cellsPerEntry);
                if (far == end || comparison.applyAsInt(far) >= 0) {
                    break;
                }
                entry = far;
            }
            entry = skip(bytes, entry, end, cellsPerEntry);
        }
        return entry;
    }

    private static int skip(byte[] bytes, int from, int end, int cells) {
        int position = from;
        for (int left = cells; left > 0 && position < end; left--) {
            position = Cell.skip(bytes, position);
        }
        return position;
    }
}
