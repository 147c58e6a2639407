package io.flinkmerge.internal.store;

import io.flinkmerge.internal.flink.CacheMemory;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.apache.flink.util.function.ThrowingConsumer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;

/**
 * Rows in a bounded amount of memory. A row changes in place where it can, and otherwise moves to
 * the end of the log.
 *
 * <p>Room is made at the start of the log. While discarded entries take up much of it, the live
 * ones all move to the end. After that a row moves only if it is read again and again, so that a
 * flood of keys that come once displaces only its like.
 */
final class RowCache {

    /** Keeps addresses within an int, and the index within one buffer. */
    private static final long MAX_CAPACITY = 4L << 30;

    /** This part stays free for the rows that change while a snapshot is being written. */
    private static final int HEADROOM_SHARE = 8;

    /** Bounds the work that one new entry may cause. */
    private static final int PAGES_FREED_AT_ONCE = 4;

    /** A row that the state backend is to get; null if it is to hold none. */
    record Write(Key key, @Nullable StoredRow row) {}

    private final CacheMemory memory;
    private final StoredRowSerializer serializer;
    private final ThrowingConsumer<List<Write>, IOException> backend;
    private final RowLog log;
    private final RowIndex index;
    private final List<RowSnapshot> runningSnapshots = new CopyOnWriteArrayList<>();

    private long capacity;
    private long discardedBytes;
    private int epoch = 1;

    RowCache(
            CacheMemory memory,
            StoredRowSerializer serializer,
            ThrowingConsumer<List<Write>, IOException> backend) {
        this.memory = memory;
        this.serializer = serializer;
        this.backend = backend;
        this.capacity = Math.min(memory.size(), MAX_CAPACITY);
        this.log = new RowLog(memory, capacity);
        this.index = new RowIndex(memory, log);
    }

    @Nullable CachedRow find(Key key) {
        return index.find(key, index.hashOf(key));
    }

    void prefetch(Key[] keys) {
        index.prefetch(keys);
    }

    /**
     * Adds a clean entry for a key that has none.
     *
     * @return null if there is no room
     */
    @Nullable CachedRow add(Key key, @Nullable StoredRow row) throws IOException {
        long size = CachedRow.sizeFor(key, row);
        if (size > log.pageSize() || !makeRoomFor((int) size)) {
            return null;
        }
        CachedRow added = log.append((int) size);
        added.create((int) size, key, index.hashOf(key));
        added.write(row, epoch);
        index.add(added);
        return added;
    }

    /** Returns false if there is no room, and then holds nothing for the key. */
    boolean put(Key key, @Nullable StoredRow row) throws IOException {
        CachedRow entry = find(key);
        if (entry != null && entry.canHold(row) && !isAwaited(entry)) {
            entry.write(row, epoch);
        } else {
            int uses = entry == null ? 0 : entry.uses();
            if (entry != null) {
                discardedBytes += entry.size();
                index.remove(entry);
                entry.discard(epoch);
            }
            entry = add(key, row);
            if (entry == null) {
                return false;
            }
            entry.setUses(uses);
        }
        entry.markDirty();
        return true;
    }

    /** Ends the epoch. Returns the rows that are dirty now, or null if there are none. */
    @Nullable RowSnapshot snapshot(IntUnaryOperator groupOfHash, int groups) {
        List<List<CachedRow>> dirty =
                LongStream.range(log.first(), log.next())
                        .mapToObj(log::page)
                        .filter(page -> page.dirtyRows > 0)
                        .map(Page::entries)
                        .toList();
        int ended = epoch++;
        if (dirty.isEmpty()) {
            return null;
        }
        RowSnapshot snapshot =
                new RowSnapshot(
                        memory,
                        dirty,
                        ended,
                        serializer,
                        groupOfHash,
                        groups,
                        runningSnapshots::remove);
        runningSnapshots.add(snapshot);
        return snapshot;
    }

    /**
     * Writes the dirty rows of the first page that has any, from the given one on.
     *
     * @param snapshots spares the rows that fewer snapshots have held unchanged
     * @return the number of the page to go on with; empty at the end of the log
     */
    OptionalLong writeBack(long fromPage, int snapshots) throws IOException {
        for (long number = Math.max(fromPage, log.first()); number < log.next(); number++) {
            Page page = log.page(number);
            if (page.dirtyRows > 0) {
                List<Write> writes = new ArrayList<>();
                for (CachedRow entry : page.entries()) {
                    if (epoch - entry.writtenIn() >= snapshots) {
                        clean(entry, writes);
                    }
                }
                backend.accept(writes);
                return OptionalLong.of(number + 1);
            }
        }
        return OptionalLong.empty();
    }

    void resize(long bytes) throws IOException {
        capacity = Math.min(bytes, MAX_CAPACITY);
        while (used() > capacity && canFreePage()) {
            freeOldestPage();
        }
    }

    /** Whether a snapshot may be yet to read the entry, which then must stay as it is. */
    private boolean isAwaited(CachedRow entry) {
        return !runningSnapshots.isEmpty()
                && entry.writtenIn() != epoch
                && runningSnapshots.stream().anyMatch(snapshot -> !snapshot.hasWritten(entry));
    }

    private boolean makeRoomFor(int size) throws IOException {
        // One page is for the new entry, and one for the rows that move while another is freed.
        long limit = capacity - 2L * log.pageSize();
        if (log.hasRoomFor(size) && used() <= capacity) {
            return true;
        }
        for (int i = 0;
                i < PAGES_FREED_AT_ONCE
                        && used() > limit - capacity / HEADROOM_SHARE
                        && canFreePage();
                i++) {
            freeOldestPage();
        }
        return used() <= limit;
    }

    private boolean canFreePage() {
        return log.bytes() > 0 && runningSnapshots.isEmpty();
    }

    private void freeOldestPage() throws IOException {
        boolean evicts = discardedBytes <= capacity / HEADROOM_SHARE;
        List<Write> writes = new ArrayList<>();
        log.freeOldest(
                entry -> {
                    if (entry.isDiscarded()) {
                        discardedBytes -= entry.size();
                    } else if (evicts && entry.uses() <= 1) {

                        clean(entry, writes);
                        index.remove(entry);
                    } else {
                        CachedRow moved = log.append(entry.size());
                        moved.createFrom(entry);
                        moved.setUses(entry.uses() - (evicts ? 1 : 0));
                        index.move(entry, moved);
                    }
                });
        backend.accept(writes);
    }

    private void clean(CachedRow entry, List<Write> writes) {
        if (entry.isDirty()) {
            writes.add(new Write(entry.key(), entry.row(serializer)));
            entry.markClean(epoch);
        }
    }

    private long used() {
        return log.bytes() + index.bytes();
    }
}
