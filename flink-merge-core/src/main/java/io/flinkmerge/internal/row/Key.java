package io.flinkmerge.internal.row;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32C;

/**
 * The cells of a primary key, and the hash that decides its key group.
 *
 * <p>The hash is stored, not derived, so that a stream which is already partitioned can lend it the
 * hash of its own key. Keys are comparable to keep hash maps fast when hashes collide.
 */
public final class Key implements Comparable<Key> {

    private final byte[] bytes;
    private final int hash;

    public Key(byte[] bytes, int hash) {
        this.bytes = bytes;
        this.hash = hash;
    }

    public static Key of(byte[] bytes) {
        CRC32C hash = new CRC32C();
        hash.update(bytes, 0, bytes.length);
        return new Key(bytes, (int) hash.getValue());
    }

    /**
     * The key's columns by name, so that state does not depend on the order they are declared in.
     */
    static List<Column> columns(CheckedSpec spec) {
        return spec.primaryKey().stream().sorted(Comparator.comparing(Column::name)).toList();
    }

    public static CellSchema layout(CheckedSpec spec) {
        return new CellSchema(columns(spec).stream().map(CellSchema.Slot::of).toList());
    }

    public byte[] bytes() {
        return bytes;
    }

    /** False if a column is NULL, or if the event was malformed or too large to have a key. */
    public boolean isWhole() {
        for (int cell = 0; cell < bytes.length; cell = Cell.skip(bytes, cell)) {
            if (Cell.atOrNull(bytes, cell) == null) {
                return false;
            }
        }
        return bytes.length > 0;
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key key && hash == key.hash && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int compareTo(Key other) {
        return hash != other.hash
                ? Integer.compare(hash, other.hash)
                : Arrays.compare(bytes, other.bytes);
    }
}
