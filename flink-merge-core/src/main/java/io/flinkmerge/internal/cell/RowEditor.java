package io.flinkmerge.internal.cell;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Function;

/**
 * Makes a changed copy of a row. Reads always see the row as it was, which is never written to, so
 * an edit that is given up leaves no trace.
 */
public final class RowEditor {

    private static final int UNEDITED = -1;

    /** Marks an edit that lies in {@link #pieces}. */
    private static final int IN_PIECES = -2;

    private record Computed(int cell, int source, Function<RowEditor, @Nullable Cell> function) {}

    private final Cells before;
    private final CellWriter edits = new CellWriter();
    private final int[] editStarts;
    private final CellPieces[] pieces;
    private final BitSet derived;
    private final @Nullable RecentRows recent;
    private Computed[] computed = {};

    public RowEditor(int cellCount) {
        this(cellCount, new BitSet(), null);
    }

    /**
     * @param derived the cells that follow from others, so that editing them alone changes nothing
     * @param recent is told of each row that is built, and of the one before
     */
    public RowEditor(int cellCount, BitSet derived, @Nullable RecentRows recent) {
        this.recent = recent;
        this.pieces = new CellPieces[cellCount];
        this.derived = derived;
        this.before = new Cells(cellCount);
        this.editStarts = new int[cellCount];
    }

    /**
     * Has {@link #build} keep a cell up to date with another, from which the function computes it.
     */
    public void compute(int cell, int source, Function<RowEditor, @Nullable Cell> function) {
        computed = Arrays.copyOf(computed, computed.length + 1);
        computed[computed.length - 1] = new Computed(cell, source, function);
    }

    /** Starts on a row, dropping all earlier edits. */
    public RowEditor edit(byte[] row) {
        if (recent == null) {
            before.pointTo(row);
        } else if (row != before.bytes()) {
            before.copyFrom(recent.cellsOf(row));
        }
        edits.reset();
        Arrays.fill(editStarts, UNEDITED);
        return this;
    }

    public Cells before() {
        return before;
    }

    /** The writer to which the caller must write exactly one cell, the replacement. */
    public CellWriter replace(int cell) {
        editStarts[cell] = edits.size();
        return edits;
    }

    public void set(int cell, @Nullable Cell value) {
        replace(cell).write(value);
    }

    /** Spares a large value one copy. Its pieces must last until the row is built. */
    public void splice(int cell, CellPieces value) {
        editStarts[cell] = IN_PIECES;
        pieces[cell] = value.asChild();
    }

    public void clear(int cell) {
        replace(cell).writeNull();
    }

    /** The value that an edit gave the cell; null if it gave NULL or there was none. */
    public @Nullable Cell edited(int cell) {
        return switch (editStarts[cell]) {
            case UNEDITED -> null;
            case IN_PIECES -> Cell.at(pieces[cell].toCell().bytes(), 0);
            default -> Cell.atOrNull(edits.buffer(), editStarts[cell]);
        };
    }

    /** The value that the cell will have. */
    public @Nullable Cell current(int cell) {
        return editStarts[cell] == UNEDITED ? before.valueOrNull(cell) : edited(cell);
    }

    /** Drops the cell's edit, which may be half written. */
    public void revert(int cell) {
        editStarts[cell] = UNEDITED;
    }

    /** Sets the given cells, one by one, to the source's; an absent one becomes NULL. */
    public void copy(Cells source, int[] from, int[] to) {
        for (int i = 0; i < to.length; i++) {
            set(to[i], source.valueOrNull(from[i]));
        }
    }

    /** The edited row, which is the very array that {@link #edit} was given if nothing differs. */
    public byte[] build() {
        for (Computed each : computed) {
            update(each);
        }
        byte[] old = before.bytes();
        int size = old.length;
        boolean differs = false;
        for (int cell = 0; cell < editStarts.length; cell++) {
            if (editStarts[cell] != UNEDITED) {
                differs = differs || (!derived.get(cell) && !isAsBefore(cell));
                size += sizeOfEdit(cell) - (before.start(cell + 1) - before.start(cell));
            }
        }
        return differs ? assemble(new byte[size]) : old;
    }

    private void update(Computed each) {
        if (editStarts[each.source] != UNEDITED
                || editStarts[each.cell] != UNEDITED
                || !before.hasValue(each.cell)) {
            set(each.cell, each.function.apply(this));
        }
    }

    private int sizeOfEdit(int cell) {
        int start = editStarts[cell];
        return start == IN_PIECES
                ? pieces[cell].length()
                : Cell.skip(edits.buffer(), start) - start;
    }

    private boolean isAsBefore(int cell) {
        int start = editStarts[cell];
        int from = before.start(cell);
        int to = before.start(cell + 1);
        return start == IN_PIECES
                ? pieces[cell].isSame(before.bytes(), from, to)
                : Arrays.equals(
                        edits.buffer(), start, start + sizeOfEdit(cell), before.bytes(), from, to);
    }

    private byte[] assemble(byte[] row) {
        byte[] old = before.bytes();
        int[] starts = builtStarts(row);
        int keptFrom = 0;
        int shift = 0;
        for (int cell = 0; cell < editStarts.length; cell++) {
            int start = before.start(cell);
            starts[cell] = start + shift;
            if (editStarts[cell] != UNEDITED) {
                if (keptFrom < start) {
                    System.arraycopy(old, keptFrom, row, keptFrom + shift, start - keptFrom);
                }
                keptFrom = before.start(cell + 1);
                shift = copyEdit(cell, row, start + shift) - keptFrom;
            }
        }
        starts[editStarts.length] = before.start(editStarts.length) + shift;
        System.arraycopy(old, keptFrom, row, keptFrom + shift, old.length - keptFrom);
        return row;
    }

    /** Where to note the starts of the new row's cells. */
    private int[] builtStarts(byte[] row) {
        if (recent == null) {
            return new int[editStarts.length + 1];
        }
        recent.add(before);
        return recent.replaceOlder().startsToFill(row);
    }

    /** Returns the position behind it. */
    private int copyEdit(int cell, byte[] row, int position) {
        if (editStarts[cell] == IN_PIECES) {
            return pieces[cell].copyTo(row, position);
        }
        int size = sizeOfEdit(cell);
        System.arraycopy(edits.buffer(), editStarts[cell], row, position, size);
        return position + size;
    }
}
