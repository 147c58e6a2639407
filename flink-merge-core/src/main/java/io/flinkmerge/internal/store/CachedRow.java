package io.flinkmerge.internal.store;

import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.jspecify.annotations.Nullable;

import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * A view of one entry of the row cache: a key, and its row or the fact that it has none.
 *
 * <p>Time is counted in epochs, each of which a snapshot ends. Until a snapshot has written them,
 * the entries that it covers change in one way alone: they stop being dirty in a later epoch, which
 * leaves the answer of {@link #wasDirtyAfter} as it was. So the snapshot needs no copy of them.
 */
record CachedRow(Page page, int offset) {

    static final int ALIGNMENT = 16;

    /** Limits the number of entries, and with it the heap that a snapshot takes to sort them. */
    private static final int MIN_SIZE = 128;

    /** An entry has this part of its size to spare, so that most changes fit in place. */
    private static final int SLACK_SHARE = 16;

    private static final int CACHE_LINE = 64;
    private static final int TOUCHED_BYTES = 6 * CACHE_LINE;

    private static final int MAX_USES = 4;
    private static final int DISCARDED = -1;
    private static final int NO_ROW = -1;
    private static final int STILL_DIRTY = Integer.MAX_VALUE;

    // The header. From KEY_HASH on, an entry is also the form in which a snapshot holds it.
    private static final int SIZE = 0;
    private static final int INDEX_HASH = 4;
    private static final int USES = 8;
    private static final int WRITTEN_IN = 12;
    private static final int DIRTY_UNTIL = 16;
    private static final int KEY_HASH = 20;
    private static final int KEY_LENGTH = 24;
    private static final int CELLS_LENGTH = 28;
    private static final int ACCEPTED_AT = 32;
    private static final int KEY = 40;

    /** The size of a new entry. */
    static long sizeFor(Key key, @Nullable StoredRow row) {
        long needed = neededFor(key.bytes().length, row);
        return Math.max(MIN_SIZE, (needed + needed / SLACK_SHARE + ALIGNMENT - 1) & -ALIGNMENT);
    }

    /** Reads what {@link #copyTo} wrote. */
    static void read(DataInput in, StoredRowSerializer serializer, RowSnapshot.Reader reader)
            throws IOException {
        int hash = in.readInt();
        byte[] key = new byte[in.readInt()];
        int length = in.readInt();
        long acceptedAt = in.readLong();
        byte[] cells = new byte[Math.max(length, 0)];
        in.readFully(key);
        in.readFully(cells);
        reader.accept(
                new Key(key, hash), length == NO_ROW ? null : serializer.rowOf(cells, acceptedAt));
    }

    /** Makes a clean and unused entry, whose row is yet to be {@linkplain #write written}. */
    void create(int size, Key key, int indexHash) {
        set(SIZE, size);
        set(INDEX_HASH, indexHash);
        set(USES, 0);
        set(DIRTY_UNTIL, 0);
        set(KEY_HASH, key.hashCode());
        set(KEY_LENGTH, key.bytes().length);
        page.bytes.put(offset + KEY, key.bytes());
    }

    /** Makes this the twin of an entry, which is about to be discarded. */
    void createFrom(CachedRow other) {
        page.bytes.put(offset, other.page.bytes, other.offset, other.size());
        set(DIRTY_UNTIL, 0);
        if (other.isDirty()) {
            markDirty();
        }
    }

    /** Reads a byte of each of its first cache lines, after which the CPU goes on itself. */
    int touch() {
        int sum = 0;
        int end = Math.min(offset + TOUCHED_BYTES, page.bytes.capacity());
        for (int at = offset; at < end; at += CACHE_LINE) {
            sum += page.bytes.get(at);
        }
        return sum;
    }

    int address() {
        return page.address + offset / ALIGNMENT;
    }

    int size() {
        return get(SIZE);
    }

    int indexHash() {
        return get(INDEX_HASH);
    }

    int keyHash() {
        return get(KEY_HASH);
    }

    Key key() {
        return new Key(bytes(KEY, get(KEY_LENGTH)), keyHash());
    }

    boolean hasKey(Key key) {
        byte[] wanted = key.bytes();
        if (keyHash() != key.hashCode() || get(KEY_LENGTH) != wanted.length) {
            return false;
        }
        for (int i = 0; i < wanted.length; i++) {
            if (page.bytes.get(offset + KEY + i) != wanted[i]) {
                return false;
            }
        }
        return true;
    }

    @Nullable StoredRow row(StoredRowSerializer serializer) {
        int length = get(CELLS_LENGTH);
        return length == NO_ROW
                ? null
                : serializer.rowOf(
                        bytes(KEY + get(KEY_LENGTH), length),
                        page.bytes.getLong(offset + ACCEPTED_AT));
    }

    boolean canHold(@Nullable StoredRow row) {
        return neededFor(get(KEY_LENGTH), row) <= size();
    }

    void write(@Nullable StoredRow row, int epoch) {
        set(WRITTEN_IN, epoch);
        set(CELLS_LENGTH, row == null ? NO_ROW : row.cells().length);
        page.bytes.putLong(
                offset + ACCEPTED_AT, row == null ? StoredRow.UNTIMED : row.acceptedAt());
        if (row != null) {
            page.bytes.put(offset + KEY + get(KEY_LENGTH), row.cells());
        }
    }

    int writtenIn() {
        return get(WRITTEN_IN);
    }

    /** How often it was read of late. */
    int uses() {
        return get(USES);
    }

    void setUses(int uses) {
        set(USES, Math.min(uses, MAX_USES));
    }

    /** Whether the state backend holds something else for the key. */
    boolean isDirty() {
        return get(DIRTY_UNTIL) == STILL_DIRTY;
    }

    /** Whether the snapshot that ended the epoch must hold it. */
    boolean wasDirtyAfter(int epoch) {
        return get(DIRTY_UNTIL) > epoch;
    }

    void markDirty() {
        if (!isDirty()) {
            set(DIRTY_UNTIL, STILL_DIRTY);
            page.dirtyRows++;
        }
    }

    void markClean(int epoch) {
        if (isDirty()) {
            set(DIRTY_UNTIL, epoch);
            page.dirtyRows--;
        }
    }

    boolean isDiscarded() {
        return uses() == DISCARDED;
    }

    void discard(int epoch) {
        markClean(epoch);
        set(USES, DISCARDED);
    }

    /** Appends the key and the row to the buffer, if they fit. */
    boolean copyTo(ByteBuffer buffer) {
        int length = KEY - KEY_HASH + get(KEY_LENGTH) + Math.max(get(CELLS_LENGTH), 0);
        if (length > buffer.remaining()) {
            return false;
        }
        buffer.put(buffer.position(), page.bytes, offset + KEY_HASH, length);
        buffer.position(buffer.position() + length);
        return true;
    }

    private static long neededFor(int keyLength, @Nullable StoredRow row) {
        return (long) KEY + keyLength + (row == null ? 0 : row.cells().length);
    }

    private byte[] bytes(int from, int length) {
        byte[] bytes = new byte[length];
        page.bytes.get(offset + from, bytes);
        return bytes;
    }

    private int get(int field) {
        return page.bytes.getInt(offset + field);
    }

    private void set(int field, int value) {
        page.bytes.putInt(offset + field, value);
    }
}
