package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;

import static java.util.Objects.requireNonNull;

/** How the members of a container are put together. */
enum Syntax {
    JSON_OBJECT('{', '}'),
    JSON_ARRAY('[', ']'),
    /** The cell of a map, a row or an array: a header, and the members with nothing in between. */
    CELLS(0, 0);

    private final int opening;
    private final int closing;

    Syntax(int opening, int closing) {
        this.opening = opening;
        this.closing = closing;
    }

    boolean isText() {
        return this != CELLS;
    }

    /** The bytes between two members. */
    int separatorLength() {
        return isText() ? 1 : 0;
    }

    /** The members of a container, without its brackets or its header. */
    Cell membersOf(Cell container) {
        return isText()
                ? new Cell(container.bytes(), container.offset() + 1, container.length() - 2)
                : requireNonNull(new ByteReader(container).readCell());
    }

    /** Starts a container, and returns where its members start. */
    int open(ByteWriter out) {
        if (isText()) {
            out.writeByte(opening);
        }
        return out.size();
    }

    /** Precedes each member of the container whose members start at the given position. */
    void separate(ByteWriter out, int start) {
        if (isText() && out.size() > start) {
            out.writeByte(',');
        }
    }

    void close(ByteWriter out, int start) {
        int end = out.size();
        if (isText()) {
            out.writeByte(closing);
        } else {
            out.writeNumber(ByteWriter.CELL_HEADER_BIAS + end - start);
            out.moveBack(end, start);
        }
    }
}
