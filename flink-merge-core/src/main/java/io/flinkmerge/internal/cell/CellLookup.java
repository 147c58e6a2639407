package io.flinkmerge.internal.cell;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A map from cells that is quick to say no, for a scan that asks it about every element of a large
 * array. A filter of fingerprints stands before a tree, which no choice of keys can slow.
 */
public final class CellLookup<V> {

    private static final VarHandle WORDS =
            MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    private final Map<Cell, V> entries = new TreeMap<>(Cell.BYTE_ORDER);
    private final long[] filter;

    public CellLookup(int expectedSize) {
        filter = new long[Integer.highestOneBit(expectedSize) * 2 + 16];
    }

    public V computeIfAbsent(Cell key, Function<Cell, V> value) {
        long hash = fingerprint(key.bytes(), key.offset(), key.length());
        filter[word(hash)] |= bit(hash);
        return entries.computeIfAbsent(key, value);
    }

    public @Nullable V get(byte[] bytes, int offset, int length) {
        long hash = fingerprint(bytes, offset, length);
        return (filter[word(hash)] & bit(hash)) == 0
                ? null
                : entries.get(new Cell(bytes, offset, length));
    }

    private int word(long hash) {
        return (int) (((hash >>> Integer.SIZE) * filter.length) >>> Integer.SIZE);
    }

    private static long bit(long hash) {
        return 1L << (hash >>> 26);
    }

    /** Of a long value only the ends count, which tell most apart. */
    private static long fingerprint(byte[] bytes, int offset, int length) {
        long hash = length;
        if (length >= Long.BYTES) {
            hash = (hash + (long) WORDS.get(bytes, offset)) * MIXER;
            hash += (long) WORDS.get(bytes, offset + length - Long.BYTES);
        } else {
            for (int i = 0; i < length; i++) {
                hash = (hash << Byte.SIZE) + bytes[offset + i];
            }
        }
        return (hash ^ (hash >>> Integer.SIZE)) * MIXER;
    }
}
