package io.flinkmerge.internal.store;

import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.apache.flink.util.function.ThrowingConsumer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A write-back cache in front of a state backend that serializes. A changed row is written when it
 * is evicted, or at the next checkpoint.
 *
 * <p>Rows are evicted in batches and written in the backend's key order, in which RocksDB takes
 * them faster than at random. A general cache such as Caffeine evicts one row at a time, and takes
 * nearly twice the heap for its own objects.
 */
final class CachedRowStore implements RowStore {

    /** An eviction frees this part of the cache. */
    private static final int EVICTED_SHARE = 8;

    private record Write(long order, CachedRow row) {}

    private final RowStore state;
    private final KeyedBackend backend;
    private final StoredRowSerializer serializer;
    private final Map<CachedRow, CachedRow> byKey = new HashMap<>();
    private final List<CachedRow> byAdmission = new ArrayList<>();
    private final EvictionPolicy policy = new EvictionPolicy();
    private long capacity;
    private long size;
    private long misses;

    CachedRowStore(
            RowStore state, KeyedBackend backend, StoredRowSerializer serializer, long capacity) {
        this.state = state;
        this.backend = backend;
        this.serializer = serializer;
        this.capacity = capacity;
    }

    @Override
    public RowHandle read(Key key) throws IOException {
        CachedRow row = admit(key);
        policy.used(row);
        return new Handle(key, row);
    }

    @Override
    public void readAhead(List<Key> keys) throws IOException {
        for (Key key : keys) {
            admit(key);
        }
    }

    @Override
    public void put(Key key, @Nullable StoredRow stored) throws IOException {
        CachedRow row = byKey.isEmpty() ? null : byKey.get(new CachedRow(key));
        if (row == null) {
            state.put(key, stored);
        } else {
            new Handle(key, row).set(stored);
        }
    }

    @Override
    public void forEachKey(ThrowingConsumer<Key, Exception> visitor) throws Exception {
        flush();
        state.forEachKey(visitor);
    }

    @Override
    public long misses() {
        return misses;
    }

    @Override
    public void flush() throws IOException {
        write(byAdmission);
    }

    @Override
    public void resize(long bytes) throws IOException {
        capacity = bytes;
        makeRoom();
    }

    private CachedRow admit(Key key) throws IOException {
        makeRoom();
        CachedRow fresh = new CachedRow(key);
        CachedRow known = byKey.putIfAbsent(fresh, fresh);
        if (known != null) {
            return known;
        }
        misses++;
        size += fresh.set(state.read(key).get(), serializer);
        byAdmission.add(fresh);
        policy.admitted(fresh);
        return fresh;
    }

    private void makeRoom() throws IOException {
        if (size > capacity) {
            List<CachedRow> evicted =
                    policy.evict(byAdmission, size - capacity + capacity / EVICTED_SHARE);
            for (CachedRow row : evicted) {
                byKey.remove(row);
                size -= row.size();
            }
            write(evicted);
        }
    }

    private void write(List<CachedRow> rows) throws IOException {
        List<Write> writes = new ArrayList<>();
        for (CachedRow row : rows) {
            if (row.dirty) {
                writes.add(new Write(backend.orderOf(row.key()), row));
            }
        }
        writes.sort(Comparator.comparingLong(Write::order));
        for (Write write : writes) {
            state.put(write.row().key(), write.row().get(serializer));
            write.row().dirty = false;
        }
    }

    private final class Handle implements RowHandle {

        private final Key key;
        private final CachedRow row;

        Handle(Key key, CachedRow row) {
            this.key = key;
            this.row = row;
        }

        @Override
        public Key key() {
            return key;
        }

        @Override
        public @Nullable StoredRow get() {
            return row.get(serializer);
        }

        @Override
        public void set(@Nullable StoredRow stored) {
            size += row.set(stored, serializer);
            row.dirty = true;
        }
    }
}
