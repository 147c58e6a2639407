package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;

import org.roaringbitmap.ArrayContainer;
import org.roaringbitmap.BitmapContainer;
import org.roaringbitmap.Container;
import org.roaringbitmap.RunContainer;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Finds the containers of a bitmap in the format of the RoaringFormatSpec, and decodes only those
 * that are asked for. The library can only read them all.
 *
 * <p>A <b>bucket</b> is a 32-bit bitmap. A <b>wide</b> bitmap, for 64-bit ids, is a count and then
 * that many buckets, each led by the upper half of its ids. A <b>container</b> holds a bucket's ids
 * that share all but 16 bits. Its <b>descriptor</b> has those shared bits, its key, and its size,
 * and its <b>offset</b> says where in the bucket it lies.
 */
final class RoaringReader {

    /** How much of a bucket's tables is checked. A container is checked when it is decoded. */
    enum Check {
        /** For a value that has passed {@link #ALL} before. */
        NOTHING,

        /** The keys, and that the sizes add up. No container can be asked for. */
        SIZES,

        ALL
    }

    static final int COOKIE = 12_346;
    static final int COOKIE_WITH_RUNS = 12_347;
    static final int MAX_ARRAY_IDS = 4_096;

    /** A bucket with runs has no table of offsets if it has fewer containers. */
    static final int MIN_CONTAINERS_FOR_OFFSETS = 4;

    private static final int MAX_CONTAINERS = 1 << 16;
    private static final int BITMAP_BYTES = 8_192;
    private static final int NONE = -1;
    private static final long PAST_THE_END = Long.MAX_VALUE;

    /** A loop over a table is several times faster with this than with a buffer. */
    private static final VarHandle INTS =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final boolean wide;
    private final byte[] bytes;
    private final ByteBuffer in;
    private final String what;
    private final Check depth;
    private long bucketsLeft;
    private long idsChecked;
    private long high = -1;
    private int bucketStart;
    private int cookie;
    private int size;
    private int runFlags;
    private int descriptors;
    private int offsets;
    private int containers;

    /**
     * Stands at the first bucket.
     *
     * @param what names the value in errors
     */
    RoaringReader(boolean wide, Cell value, String what, Check depth) throws InvalidBytesException {
        this.wide = wide;
        this.bytes = value.bytes();
        this.what = what;
        this.depth = depth;
        this.in =
                ByteBuffer.wrap(value.bytes(), value.offset(), value.length())
                        .order(ByteOrder.LITTLE_ENDIAN);
        this.bucketsLeft = wide ? in.getLong(take(Long.BYTES)) : 1;
        nextBucket();
    }

    static long count(boolean wide, Cell value) throws InvalidBytesException {
        RoaringReader bitmap = new RoaringReader(wide, value, "the value", Check.SIZES);
        while (bitmap.hasBucket()) {
            bitmap.nextBucket();
        }
        return bitmap.idsChecked;
    }

    static Cell emptyBitmap(boolean wide) {
        return Cell.of(RoaringWriter.allocate(Long.BYTES).putInt(wide ? 0 : COOKIE).clear());
    }

    void nextBucket() throws InvalidBytesException {
        bucketStart = in.position();
        if (bucketsLeft == 0) {
            check(!in.hasRemaining());
            high = PAST_THE_END;
            return;
        }
        bucketsLeft--;
        long previous = high;
        high = wide ? Integer.toUnsignedLong(in.getInt(take(Integer.BYTES))) : 0;
        check(high > previous);
        readHeader();
        if (depth != Check.NOTHING) {
            long ids = checkKeys();
            idsChecked += ids;
            // If all containers are arrays, their sizes add up to two bytes for each id.
            if (depth == Check.ALL
                    || hasRuns()
                    || start(size) != containers + ids * Character.BYTES) {
                checkOffsets();
            }
        }
        take(start(size) - containers);
    }

    private void readHeader() throws InvalidBytesException {
        cookie = take(Integer.BYTES);
        int first = in.getInt(cookie);
        boolean hasRuns = (char) first == COOKIE_WITH_RUNS;
        check(hasRuns || first == COOKIE);
        size = hasRuns ? (first >>> Character.SIZE) + 1 : in.getInt(take(Integer.BYTES));
        check(size >= 0 && size <= MAX_CONTAINERS);
        runFlags = hasRuns ? take((size + Byte.SIZE - 1) / Byte.SIZE) : NONE;
        descriptors = take(size * Integer.BYTES);
        offsets = hasRuns && size < MIN_CONTAINERS_FOR_OFFSETS ? NONE : take(size * Integer.BYTES);
        containers = in.position();
    }

    /** Returns how many ids the bucket holds. */
    private long checkKeys() throws InvalidBytesException {
        int previous = -1;
        int ids = 0;
        for (int i = 0; i < size; i++) {
            int descriptor = entry(descriptors, i);
            check(keyOf(descriptor) > previous);
            previous = keyOf(descriptor);
            ids += descriptor >>> Character.SIZE;
        }
        return Integer.toUnsignedLong(ids) + size;
    }

    private void checkOffsets() throws InvalidBytesException {
        int position = containers;
        for (int i = 0; i < size; i++) {
            check(offsets == NONE || cookie + entry(offsets, i) == position);
            check(!isRuns(i) || position <= in.limit() - Character.BYTES);
            position += length(i, position);
        }
    }

    boolean hasBucket() {
        return high != PAST_THE_END;
    }

    /** The upper half of the bucket's ids; greater than all of them behind the last bucket. */
    long high() {
        return high;
    }

    int bucketStart() {
        return bucketStart;
    }

    /** How many containers the bucket has. */
    int size() {
        return size;
    }

    int key(int container) {
        return keyOf(entry(descriptors, container));
    }

    /** The first container from one on whose key is not less than this; else the size. */
    int search(int from, int key) {
        int low = from;
        int end = size;
        while (low < end) {
            int middle = (low + end) >>> 1;
            if (key(middle) < key) {
                low = middle + 1;
            } else {
                end = middle;
            }
        }
        return low;
    }

    boolean hasRuns() {
        return runFlags != NONE;
    }

    boolean isRuns(int container) {
        return hasRuns()
                && (in.get(runFlags + container / Byte.SIZE) & (1 << (container % Byte.SIZE))) != 0;
    }

    /** Where a container's bytes begin, which is where those of the one before it end. */
    int start(int container) {
        if (offsets != NONE && container < size) {
            return cookie + entry(offsets, container);
        } else if (container == 0) {
            return containers;
        }
        int previous = start(container - 1);
        return previous + length(container - 1, previous);
    }

    /** Puts where some containers begin, plus a shift, into a table from a position on. */
    void putStarts(int from, int to, int shift, byte[] table, int position) {
        for (int i = from; i < to; i++) {
            int start = offsets == NONE ? start(i) : cookie + entry(offsets, i);
            INTS.set(table, position + (i - from) * Integer.BYTES, start + shift);
        }
    }

    private int length(int container, int start) {
        if (isRuns(container)) {
            return Character.BYTES + Integer.BYTES * in.getChar(start);
        }
        int count = countOf(entry(descriptors, container));
        return count <= MAX_ARRAY_IDS ? count * Character.BYTES : BITMAP_BYTES;
    }

    private int entry(int table, int container) {
        return (int) INTS.get(bytes, table + container * Integer.BYTES);
    }

    private static int keyOf(int descriptor) {
        return (char) descriptor;
    }

    private static int countOf(int descriptor) {
        return (descriptor >>> Character.SIZE) + 1;
    }

    /** The descriptors of the containers from one up to another. */
    Cell descriptors(int from, int to) {
        return new Cell(bytes, descriptors + from * Integer.BYTES, (to - from) * Integer.BYTES);
    }

    /** The bytes of the containers from one up to another. */
    Cell bytes(int from, int to) {
        return new Cell(bytes, start(from), start(to) - start(from));
    }

    Container decode(int container) throws InvalidBytesException {
        int count = countOf(entry(descriptors, container));
        int start = start(container);
        ByteBuffer body = in.slice(start, length(container, start)).order(ByteOrder.LITTLE_ENDIAN);
        Container decoded;
        if (isRuns(container)) {
            int runs = body.getChar();
            decoded = new RunContainer(readChars(body), runs);
        } else if (count <= MAX_ARRAY_IDS) {
            decoded = new ArrayContainer(readChars(body));
        } else {
            long[] words = new long[BITMAP_BYTES / Long.BYTES];
            body.asLongBuffer().get(words);
            decoded = new BitmapContainer(words, count);
        }
        check(decoded.validate() && decoded.getCardinality() == count);
        return decoded;
    }

    private static char[] readChars(ByteBuffer body) {
        char[] chars = new char[body.remaining() / Character.BYTES];
        body.asCharBuffer().get(chars);
        return chars;
    }

    /** Steps over so many bytes, and returns where they start. */
    private int take(int length) throws InvalidBytesException {
        check(length >= 0 && length <= in.remaining());
        int start = in.position();
        in.position(start + length);
        return start;
    }

    private void check(boolean valid) throws InvalidBytesException {
        if (!valid) {
            throw new InvalidBytesException(
                    what
                            + " is no "
                            + (wide ? 64 : 32)
                            + "-bit Roaring bitmap in the portable format");
        }
    }
}
