package io.flinkmerge.internal.store;

import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.apache.flink.util.MathUtils;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** An entry of the row cache. It is its own map key, which spares two objects and their misses. */
final class CachedRow implements Comparable<CachedRow> {

    /** This object, its map node, two array headers and its slots in a table and a list. */
    private static final int OVERHEAD = 136;

    /** Limits the number of tiny rows, each of which a checkpoint has to write. */
    private static final int MIN_SIZE = 256;

    private final byte[] keyBytes;
    private final int keyHash;

    /** Null if the key has no row. */
    private byte @Nullable [] cells;

    private long acceptedAt;

    /** Kept here so that an eviction can weigh every row without reading its arrays. */
    private int size;

    boolean dirty;
    byte uses;

    CachedRow(Key key) {
        this.keyBytes = key.bytes();
        this.keyHash = key.hashCode();
    }

    Key key() {
        return new Key(keyBytes, keyHash);
    }

    @Nullable StoredRow get(StoredRowSerializer serializer) {
        return cells == null ? null : serializer.rowOf(cells, acceptedAt);
    }

    /** Returns by how much the size has grown. */
    int set(@Nullable StoredRow row, StoredRowSerializer serializer) {
        int before = size;
        cells = row == null ? null : serializer.cellsOf(row);
        acceptedAt = row == null ? StoredRow.UNTIMED : row.acceptedAt();
        size = Math.max(MIN_SIZE, OVERHEAD + keyBytes.length + (cells == null ? 0 : cells.length));
        return size - before;
    }

    /** The bytes that it counts for. */
    int size() {
        return size;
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
