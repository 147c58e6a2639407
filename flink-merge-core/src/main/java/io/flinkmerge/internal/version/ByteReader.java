package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;

import org.jspecify.annotations.Nullable;

/** Reads what a {@link ByteWriter} wrote. */
final class ByteReader {

    private final byte[] bytes;
    private final int end;
    private int position;

    ByteReader(Cell source) {
        bytes = source.bytes();
        position = source.offset();
        end = source.end();
    }

    boolean hasMore() {
        return position < end;
    }

    int position() {
        return position;
    }

    int readInt() {
        return bytes[position] >= 0 ? bytes[position++] : (int) readLong();
    }

    long readLong() {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = bytes[position++];
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    Cell read(int length) {
        position += length;
        return new Cell(bytes, position - length, length);
    }

    void skip(int length) {
        position += length;
    }

    void moveTo(int earlier) {
        position = earlier;
    }

    @Nullable Cell readCell() {
        int length = readInt() - ByteWriter.CELL_HEADER_BIAS;
        return length < 0 ? null : read(length);
    }

    /** The next cell together with its header. */
    Cell readWholeCell() {
        return read(Cell.skip(bytes, position) - position);
    }

    /** The bytes that have not been read. */
    Cell rest() {
        return new Cell(bytes, position, end - position);
    }
}
