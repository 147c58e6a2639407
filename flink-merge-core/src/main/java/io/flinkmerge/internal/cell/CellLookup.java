package io.flinkmerge.internal.cell;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Set;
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
    private final int shift;

    public CellLookup(int expectedSize) {
        filter = new long[Math.max(64, Integer.highestOneBit(expectedSize) * 2)];
        shift = Long.numberOfLeadingZeros((long) filter.length * Long.SIZE - 1);
    }

    public V computeIfAbsent(Cell key, Function<Cell, V> value) {
        long bit = fingerprint(key.bytes(), key.offset(), key.length()) >>> shift;
        filter[word(bit)] |= 1L << bit;
        return entries.computeIfAbsent(key, value);
    }

    public @Nullable V get(byte[] bytes, int offset, int length) {
        return has(fingerprint(bytes, offset, length))
                ? entries.get(new Cell(bytes, offset, length))
                : null;
    }

    public Set<Cell> keys() {
        return entries.keySet();
    }

    private boolean has(long fingerprint) {
        long bit = fingerprint >>> shift;
        return (filter[word(bit)] & (1L << bit)) != 0;
    }

    /** The mask changes nothing, but spares a range check. */
    private int word(long bit) {
        return (int) (bit >>> 6) & (filter.length - 1);
    }

    /** Of a long value only the ends count, which tell most apart. */
    private static long fingerprint(byte[] bytes, int offset, int length) {
        if (length >= Long.BYTES) {
            long last = (long) WORDS.get(bytes, offset + length - Long.BYTES);
            return ((long) WORDS.get(bytes, offset) + Long.rotateLeft(last, 29)) * MIXER;
        }
        long hash = length;
        for (int i = 0; i < length; i++) {
            hash = (hash << Byte.SIZE) + bytes[offset + i];
        }
        return hash * MIXER;
    }
}
