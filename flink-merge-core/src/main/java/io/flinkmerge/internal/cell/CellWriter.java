package io.flinkmerge.internal.cell;

import org.jspecify.annotations.Nullable;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collection;

/** A reusable buffer that cells are appended to. */
public final class CellWriter {

    private static final int INITIAL_CAPACITY = 256;
    private static final int RETAINED_CAPACITY = 1 << 20;
    private static final int MAX_HEADER_SIZE = 5;

    /** Thrown, before anything is copied, by a write that would pass the writer's limit. */
    public static final class LimitExceededException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        LimitExceededException(int limit) {
            super("larger than " + limit + " bytes", null, false, false);
        }
    }

    private final int limit;
    private byte[] buffer = new byte[INITIAL_CAPACITY];
    private int size;

    public CellWriter() {
        this(Integer.MAX_VALUE - Long.BYTES);
    }

    public CellWriter(int limit) {
        this.limit = limit;
    }

    /** An empty writer that takes as much as this one still does. */
    CellWriter scratch() {
        return new CellWriter(limit - size);
    }

    /** Throws as a write of so many bytes would, for a caller that has yet to produce them. */
    void checkRoomFor(long bytes) {
        if (size + bytes > limit) {
            throw new LimitExceededException(limit);
        }
    }

    /** Empties the buffer, and lets go of it if one huge row has blown it up. */
    public CellWriter reset() {
        if (buffer.length > RETAINED_CAPACITY && size < buffer.length / 4) {
            buffer = new byte[INITIAL_CAPACITY];
        }
        size = 0;
        return this;
    }

    public byte[] buffer() {
        return buffer;
    }

    public int size() {
        return size;
    }

    public byte[] toByteArray() {
        return Arrays.copyOf(buffer, size);
    }

    /** The first cell that was written, or null if it is NULL. It lasts until the next reset. */
    public @Nullable Cell firstCell() {
        return Cell.atOrNull(buffer, 0);
    }

    public void writeAbsent() {
        reserve(1);
        buffer[size++] = Cell.ABSENT;
    }

    public void writeNull() {
        reserve(1);
        buffer[size++] = Cell.NULL;
    }

    public void write(@Nullable Cell value) {
        if (value == null) {
            writeNull();
        } else {
            write(value.bytes(), value.offset(), value.length());
        }
    }

    public void write(byte[] value) {
        write(value, 0, value.length);
    }

    public void write(byte[] value, int offset, int length) {
        int start = allocate(length);
        System.arraycopy(value, offset, buffer, start, length);
    }

    /** Writes a cell's header, and returns where in the buffer the caller must put its bytes. */
    public int allocate(int length) {
        reserve(MAX_HEADER_SIZE + (long) length);
        int start = putHeader(buffer, size, length + Cell.EMPTY);
        size = start + length;
        return start;
    }

    /**
     * Writes the fewest big-endian two's complement bytes, as {@link BigInteger} does, so that a
     * number has the same cell in every integer type.
     */
    public void writeLong(long value) {
        int length = (Long.SIZE - Long.numberOfLeadingZeros(value ^ (value >> 63))) / Byte.SIZE + 1;
        reserve(1 + Long.BYTES);
        buffer[size] = (byte) (length + Cell.EMPTY);
        Cell.WORDS.set(buffer, size + 1, value << (Long.SIZE - length * Byte.SIZE));
        size += 1 + length;
    }

    public void writeFloat(float value) {
        writeLong(Float.floatToIntBits(value));
    }

    public void writeDouble(double value) {
        writeLong(Double.doubleToLongBits(value));
    }

    /** Writes one cell whose children are the given ones. */
    public void writeNested(Collection<@Nullable Cell> children) {
        int mark = beginNested();
        children.forEach(this::write);
        endNested(mark);
    }

    /** Starts a cell whose children follow. Returns the mark to pass to {@link #endNested}. */
    public int beginNested() {
        reserve(1);
        return size++;
    }

    public void endNested(int mark) {
        int length = size - mark - 1;
        int extra = Cell.headerSize(length + Cell.EMPTY) - 1;
        if (extra > 0) {
            reserve(extra);
            System.arraycopy(buffer, mark + 1, buffer, mark + 1 + extra, length);
            size += extra;
        }
        putHeader(buffer, mark, length + Cell.EMPTY);
    }

    /** Writes one cell that holds the bytes of all the parts: joined text, or joined arrays. */
    public void writeJoined(Cell... parts) {
        long length = 0;
        for (Cell part : parts) {
            length += part.length();
        }
        reserve(MAX_HEADER_SIZE + length);
        size = putHeader(buffer, size, (int) length + Cell.EMPTY);
        for (Cell part : parts) {
            System.arraycopy(part.bytes(), part.offset(), buffer, size, part.length());
            size += part.length();
        }
    }

    /** The bytes that stand before a value, or for NULL. */
    static byte[] headerOf(@Nullable Cell value) {
        return value == null ? new byte[] {Cell.NULL} : headerOf(value.length());
    }

    static byte[] headerOf(int length) {
        int header = length + Cell.EMPTY;
        byte[] bytes = new byte[Cell.headerSize(header)];
        putHeader(bytes, 0, header);
        return bytes;
    }

    private static int putHeader(byte[] buffer, int position, int header) {
        int next = position;
        int rest = header;
        for (; rest >= 0x80; rest >>>= 7) {
            buffer[next++] = (byte) (rest | 0x80);
        }
        buffer[next] = (byte) rest;
        return next + 1;
    }

    private void reserve(long bytes) {
        long needed = size + bytes;
        if (needed > buffer.length) {
            if (needed > limit) {
                throw new LimitExceededException(limit);
            }
            buffer = Arrays.copyOf(buffer, (int) Math.min(limit, needed + needed / 2));
        }
    }
}
