package io.flinkmerge.internal.operator;

import io.flinkmerge.internal.row.Key;

import org.apache.flink.util.MathUtils;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** An entry of the row cache. It is its own map key, which spares two objects and their misses. */
final class CachedRow implements Comparable<CachedRow> {

    /** This object, its map node, two array headers and its slots in a table and a list. */
    private static final int OVERHEAD = 128;

    /** Limits the number of tiny rows, each of which a checkpoint has to write. */
    private static final int MIN_SIZE = 256;

    private final byte[] keyBytes;
    private final int keyHash;

    /** Null if the key has no row. */
    byte @Nullable [] cells;

    long acceptedAt;
    boolean dirty;
    byte uses;

    CachedRow(Key key) {
        this.keyBytes = key.bytes();
        this.keyHash = key.hashCode();
    }

    Key key() {
        return new Key(keyBytes, keyHash);
    }

    /** The bytes that it counts for. */
    int size() {
        return Math.max(MIN_SIZE, OVERHEAD + keyBytes.length + (cells == null ? 0 : cells.length));
    }

    /** A key's hash is a checksum, whose low bits repeat among consecutive numbers. */
    @Override
    public int hashCode() {
        return MathUtils.bitMix(keyHash);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CachedRow row
                && keyHash == row.keyHash
                && Arrays.equals(keyBytes, row.keyBytes);
    }

    @Override
    public int compareTo(CachedRow other) {
        return key().compareTo(other.key());
    }
}
