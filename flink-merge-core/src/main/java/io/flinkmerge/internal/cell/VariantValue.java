package io.flinkmerge.internal.cell;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * One value in Parquet's binary encoding of VARIANT, which Flink uses. An array is a header, a
 * table of offsets and its children. An object also has a table of {@link VariantKeys key ids}, and
 * both its tables are sorted by key.
 */
public final class VariantValue {

    private static final VarHandle INTS =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int SHORT_STRING = 1;
    private static final int OBJECT = 2;
    private static final int ARRAY = 3;
    private static final int LONG_HEADER_SIZE = 1 + Integer.BYTES;

    /** The size of each other type by its number; 0 if a length follows its first byte. */
    private static final int[] SIZES = {
        1, 1, 1, 2, 3, 5, 9, 9, 6, 10, 18, 5, 9, 9, 5, 0, 0, 9, 9, 9, 17
    };

    public static final VariantValue EMPTY_OBJECT = new VariantValue(new byte[] {2, 0, 0}, 0);

    private final byte[] bytes;
    private final int start;
    private final int kind;
    private final int details;
    private final int count;
    private final int idWidth;
    private final int offsetWidth;
    private final int ids;

    private VariantValue(byte[] bytes, int start) {
        this.bytes = bytes;
        this.start = start;
        kind = bytes[start] & 3;
        details = Byte.toUnsignedInt(bytes[start]) >> 2;
        int countWidth = (details & (isObject() ? 16 : 4)) == 0 ? 1 : Integer.BYTES;
        count = kind < OBJECT ? 0 : unsigned(bytes, start + 1, countWidth);
        idWidth = isObject() ? ((details >> 2) & 3) + 1 : 0;
        offsetWidth = (details & 3) + 1;
        ids = start + 1 + countWidth;
    }

    /** The outermost value of a VARIANT's cell. */
    public static VariantValue of(Cell variant) {
        return new VariantValue(
                variant.bytes(), Cell.valueStart(variant.bytes(), variant.offset()));
    }

    /** What stands before the children of an object. The last offset is their total size. */
    public static Cell objectHeader(int[] keyIds, int[] offsets) {
        int greatestId = 0;
        for (int id : keyIds) {
            greatestId = Math.max(greatestId, id);
        }
        return header(keyIds, widthOf(greatestId), offsets);
    }

    public static Cell arrayHeader(int[] offsets) {
        return header(new int[0], 0, offsets);
    }

    private static Cell header(int[] keyIds, int idWidth, int[] offsets) {
        int count = offsets.length - 1;
        int countWidth = widthOf(count) == 1 ? 1 : Integer.BYTES;
        int offsetWidth = widthOf(offsets[count]);
        int large = countWidth == 1 ? 0 : 1;
        int flags =
                idWidth == 0 ? (large << 4) | ARRAY : (large << 6) | ((idWidth - 1) << 4) | OBJECT;
        byte[] header = new byte[1 + countWidth + count * idWidth + offsets.length * offsetWidth];
        header[0] = (byte) (flags | ((offsetWidth - 1) << 2));
        int position = putUnsigned(header, 1, countWidth, count);
        putUnsigned(header, putUnsigned(header, position, idWidth, keyIds), offsetWidth, offsets);
        return Cell.of(header);
    }

    public boolean isObject() {
        return kind == OBJECT;
    }

    public boolean isArray() {
        return kind == ARRAY;
    }

    public boolean isNull() {
        return bytes[start] == 0;
    }

    /** How many children it has. */
    public int count() {
        return count;
    }

    public int keyId(int child) {
        return unsigned(bytes, ids + child * idWidth, idWidth);
    }

    public int[] keyIds() {
        return numbers(ids, idWidth);
    }

    /** The {@link #offset} of each child. */
    public int[] offsets() {
        return numbers(ids + count * idWidth, offsetWidth);
    }

    /** Where a child starts among {@link #children}, which may lie in any order. */
    public int offset(int child) {
        return unsigned(bytes, ids + count * idWidth + child * offsetWidth, offsetWidth);
    }

    public VariantValue child(int child) {
        return new VariantValue(bytes, childrenStart() + offset(child));
    }

    /** The bytes of all children. */
    public Cell children() {
        return new Cell(bytes, childrenStart(), offset(count));
    }

    /** The bytes of the whole value. */
    public Cell span() {
        return new Cell(bytes, start, size());
    }

    /** The characters of a string. Flink's reader would decode them in the platform's charset. */
    String text() {
        int header = kind == SHORT_STRING ? 1 : LONG_HEADER_SIZE;
        return new String(bytes, start + header, size() - header, UTF_8);
    }

    private int size() {
        if (kind >= OBJECT) {
            return childrenStart() + offset(count) - start;
        }
        if (kind == SHORT_STRING) {
            return 1 + details;
        }
        return SIZES[details] > 0
                ? SIZES[details]
                : LONG_HEADER_SIZE + unsigned(bytes, start + 1, Integer.BYTES);
    }

    private int childrenStart() {
        return ids + count * idWidth + (count + 1) * offsetWidth;
    }

    private int[] numbers(int position, int width) {
        int[] numbers = new int[count];
        for (int i = 0; i < count; i++) {
            numbers[i] = unsigned(bytes, position + i * width, width);
        }
        return numbers;
    }

    /** The bytes that a number takes. */
    static int widthOf(int number) {
        return (Integer.SIZE + 7 - Integer.numberOfLeadingZeros(number | 1)) / Byte.SIZE;
    }

    static int unsigned(byte[] bytes, int position, int width) {
        if (position <= bytes.length - Integer.BYTES) {
            return (int) INTS.get(bytes, position) & (-1 >>> (Integer.SIZE - width * Byte.SIZE));
        }
        int number = 0;
        for (int part = width - 1; part >= 0; part--) {
            number = (number << Byte.SIZE) | Byte.toUnsignedInt(bytes[position + part]);
        }
        return number;
    }

    /** Returns the position after the numbers, and may clear the three bytes from there on. */
    static int putUnsigned(byte[] bytes, int position, int width, int... numbers) {
        int next = position;
        for (int number : numbers) {
            if (next <= bytes.length - Integer.BYTES) {
                INTS.set(bytes, next, number);
            } else {
                for (int part = 0; part < width; part++) {
                    bytes[next + part] = (byte) (number >> (Byte.SIZE * part));
                }
            }
            next += width;
        }
        return next;
    }
}
