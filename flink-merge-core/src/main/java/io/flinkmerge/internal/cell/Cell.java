package io.flinkmerge.internal.cell;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The bytes of one value that is not NULL.
 *
 * <p>A cell is written as a header and these bytes. The header is an unsigned LEB128 number: 0 for
 * a column that an event does not supply, 1 for NULL, otherwise the length plus 2. So a row can be
 * cut, compared and reassembled without knowing its types. Equal values have equal bytes.
 */
public final class Cell {

    static final int ABSENT = 0;
    static final int NULL = 1;
    static final int EMPTY = 2;

    /** Eight bytes at once. */
    static final VarHandle WORDS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** Any fixed order of values, for sets and maps of types that have none of their own. */
    public static final Comparator<Cell> BYTE_ORDER =
            (a, b) ->
                    Arrays.compareUnsigned(a.bytes, a.offset, a.end(), b.bytes, b.offset, b.end());

    /** An empty string, array or map. */
    public static final Cell NO_BYTES = of(new byte[0]);

    /** Zero in every numeric type. */
    public static final Cell ZERO = of(new byte[1]);

    private final byte[] bytes;
    private final int offset;
    private final int length;

    public Cell(byte[] bytes, int offset, int length) {
        this.bytes = bytes;
        this.offset = offset;
        this.length = length;
    }

    public static Cell of(byte[] bytes) {
        return new Cell(bytes, 0, bytes.length);
    }

    public static Cell of(ByteBuffer span) {
        return new Cell(span.array(), span.arrayOffset() + span.position(), span.remaining());
    }

    /** Whether two values of one type are equal, or both NULL. */
    public static boolean same(@Nullable Cell a, @Nullable Cell b) {
        return (a == null || b == null)
                ? a == null && b == null
                : a.length == b.length
                        && Arrays.equals(a.bytes, a.offset, a.end(), b.bytes, b.offset, b.end());
    }

    /** The value whose header is at the given position. */
    static Cell at(byte[] bytes, int position) {
        int header = bytes[position];
        int start = position + 1;
        if (header < 0) {
            header = longHeader(bytes, position);
            start = position + headerSize(header);
        }
        // The compiler can do without the object only if one place makes it.
        return new Cell(bytes, start, header - EMPTY);
    }

    public static @Nullable Cell atOrNull(byte[] bytes, int position) {
        return isValue(bytes, position) ? at(bytes, position) : null;
    }

    /** The position after the header that is at the given one. */
    public static int valueStart(byte[] bytes, int position) {
        int last = position;
        while (bytes[last] < 0) {
            last++;
        }
        return last + 1;
    }

    /** The position after the cell whose header is at the given one. */
    public static int skip(byte[] bytes, int position) {
        int header = bytes[position];
        if (header > NULL) {
            return position + header + (1 - EMPTY);
        } else if (header >= 0) {
            return position + 1;
        }
        header = longHeader(bytes, position);
        return position + headerSize(header) + header - EMPTY;
    }

    static boolean isValue(byte[] bytes, int position) {
        return Byte.toUnsignedInt(bytes[position]) >= EMPTY;
    }

    static int headerSize(int header) {
        return (Integer.SIZE - Integer.numberOfLeadingZeros(header | 1) + 6) / 7;
    }

    private static int longHeader(byte[] bytes, int position) {
        int header = 0;
        for (int i = 0; ; i++) {
            byte next = bytes[position + i];
            header |= (next & 0x7f) << (7 * i);
            if (next >= 0) {
                return header;
            }
        }
    }

    public byte[] bytes() {
        return bytes;
    }

    public int offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    /** Reads what {@link CellWriter#writeLong} wrote. */
    public long asLong() {
        if (length <= Long.BYTES && offset <= bytes.length - Long.BYTES) {
            return (long) WORDS.get(bytes, offset) >> (Long.SIZE - length * Byte.SIZE);
        }
        long value = bytes[offset];
        for (int i = 1; i < length; i++) {
            value = (value << Byte.SIZE) | Byte.toUnsignedLong(bytes[offset + i]);
        }
        return value;
    }

    public float asFloat() {
        return Float.intBitsToFloat((int) asLong());
    }

    public double asDouble() {
        return Double.longBitsToDouble(asLong());
    }

    public BigInteger asBigInteger() {
        return new BigInteger(bytes, offset, length);
    }

    public String asText() {
        return new String(bytes, offset, length, UTF_8);
    }

    public byte[] toByteArray() {
        return Arrays.copyOfRange(bytes, offset, end());
    }

    /** The elements of an array, the fields of a row, or a map's keys and values in turn. */
    public List<@Nullable Cell> children() {
        List<@Nullable Cell> children = new ArrayList<>();
        for (int position = offset; position < end(); position = skip(bytes, position)) {
            children.add(atOrNull(bytes, position));
        }
        return children;
    }

    public int childCount() {
        int count = 0;
        for (int position = offset; position < end(); position = skip(bytes, position)) {
            count++;
        }
        return count;
    }

    /** An array of this one's last elements, at most so many. */
    public Cell lastChildren(int count) {
        int position = offset;
        for (int dropped = childCount() - count; dropped > 0; dropped--) {
            position = skip(bytes, position);
        }
        return new Cell(bytes, position, end() - position);
    }

    public int end() {
        return offset + length;
    }
}
