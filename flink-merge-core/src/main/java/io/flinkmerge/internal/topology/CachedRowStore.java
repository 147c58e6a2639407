package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static java.util.Objects.requireNonNull;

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
    private @Nullable CachedRow lastRead;

    CachedRowStore(
            RowStore state, KeyedBackend backend, StoredRowSerializer serializer, long capacity) {
        this.state = state;
        this.backend = backend;
        this.serializer = serializer;
        this.capacity = capacity;
    }

    @Override
    public @Nullable StoredRow get(Key key) throws IOException {
        makeRoom();
        CachedRow fresh = new CachedRow(key);
        CachedRow row = byKey.putIfAbsent(fresh, fresh);
        if (row == null) {
            misses++;
            row = fresh;
            size += row.set(state.get(key), serializer);
            byAdmission.add(row);
            policy.admitted(row);
        }
        policy.used(row);
        lastRead = row;
        return row.get(serializer);
    }

    @Override
    public void update(Key key, @Nullable StoredRow stored) {
        CachedRow row = requireNonNull(lastRead);
        size += row.set(stored, serializer);
        row.dirty = true;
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
            state.update(write.row().key(), write.row().get(serializer));
            write.row().dirty = false;
        }
    }
}
