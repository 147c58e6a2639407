package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** A reusable buffer of bytes and unsigned LEB128 numbers. */
final class ByteWriter {

    /** A cell's header is its length plus this; the header just below stands for NULL. */
    static final int CELL_HEADER_BIAS = 2;

    private static final int INITIAL_CAPACITY = 128;
    private static final int RETAINED_CAPACITY = 1 << 20;
    private static final int MAX_NUMBER_SIZE = 10;

    private byte[] buffer = new byte[INITIAL_CAPACITY];
    private int size;

    /** Empties the buffer, and lets go of it if one huge row has blown it up. */
    ByteWriter reset() {
        if (buffer.length > RETAINED_CAPACITY && size < buffer.length / 4) {
            buffer = new byte[INITIAL_CAPACITY];
        }
        size = 0;
        return this;
    }

    int size() {
        return size;
    }

    /** What has been written. It lasts until the next reset or insertion. */
    Cell contents() {
        return new Cell(buffer, 0, size);
    }

    void writeByte(int value) {
        reserve(1);
        buffer[size++] = (byte) value;
    }

    void writeNumber(long value) {
        reserve(MAX_NUMBER_SIZE);
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            buffer[size++] = (byte) (rest | 0x80);
        }
        buffer[size++] = (byte) rest;
    }

    void write(Cell bytes) {
        write(bytes.bytes(), bytes.offset(), bytes.end());
    }

    void write(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, buffer, size, to - from);
        size += to - from;
    }

    /** Writes a value with the header that it has inside an array, a map or a row. */
    void writeCell(@Nullable Cell value) {
        writeNumber(CELL_HEADER_BIAS + (value == null ? -1 : value.length()));
        if (value != null) {
            write(value);
        }
    }

    /**
     * Moves what was written since {@code header} back to {@code position}. That is how a header
     * gets in front of the bytes whose length it gives.
     */
    void moveBack(int header, int position) {
        int length = size - header;
        reserve(length);
        System.arraycopy(buffer, position, buffer, position + length, size - position);
        System.arraycopy(buffer, size, buffer, position, length);
    }

    private void reserve(int bytes) {
        if (bytes > buffer.length - size) {
            long needed = (long) size + bytes;
            buffer = Arrays.copyOf(buffer, (int) Math.min(Integer.MAX_VALUE - 8, needed * 3 / 2));
        }
    }
}
