package io.flinkmerge.internal.cell;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * A value put together from spans of other values, which are copied once, when it is written. The
 * spans must not change until then.
 */
public final class CellPieces {

    private final List<Cell> pieces = new ArrayList<>();
    private int length;

    public void add(Cell bytes) {
        pieces.add(bytes);
        length = Math.addExact(length, bytes.length());
    }

    public void addAll(CellPieces others) {
        others.pieces.forEach(this::add);
    }

    public CellPieces addFirst(Cell bytes) {
        pieces.add(0, bytes);
        length = Math.addExact(length, bytes.length());
        return this;
    }

    public void add(byte[] bytes, int from, int to) {
        if (from < to) {
            add(new Cell(bytes, from, to - from));
        }
    }

    /** Adds a child of an array, a map or a row: its header and its bytes. */
    public void addChild(@Nullable Cell child) {
        add(Cell.of(CellWriter.headerOf(child)));
        if (child != null) {
            add(child);
        }
    }

    /** Puts the header before all that it holds, as if that had been added as one child. */
    public CellPieces asChild() {
        return addFirst(Cell.of(CellWriter.headerOf(length)));
    }

    public int length() {
        return length;
    }

    public boolean isEmpty() {
        return pieces.isEmpty();
    }

    public void writeTo(CellWriter out) {
        out.writeJoined(pieces.toArray(Cell[]::new));
    }

    /** Returns the position behind them. */
    int copyTo(byte[] target, int position) {
        int next = position;
        for (Cell piece : pieces) {
            System.arraycopy(piece.bytes(), piece.offset(), target, next, piece.length());
            next += piece.length();
        }
        return next;
    }

    boolean isSame(byte[] bytes, int from, int to) {
        if (length != to - from) {
            return false;
        }
        int next = from;
        for (Cell piece : pieces) {
            if (!Cell.same(piece, new Cell(bytes, next, piece.length()))) {
                return false;
            }
            next += piece.length();
        }
        return true;
    }

    public Cell toCell() {
        byte[] joined = new byte[length];
        copyTo(joined, 0);
        return Cell.of(joined);
    }
}
