package io.flinkmerge.internal.operator;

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
 * them far faster than at random. A general cache, which evicts one row at a time, cannot do that,
 * and Caffeine's bookkeeping cost as much on uniform keys as its hits saved.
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
            row = fresh;
            fill(row, state.get(key));
            size += row.size();
            byAdmission.add(row);
            policy.admitted(row);
        }
        policy.used(row);
        lastRead = row;
        return stored(row);
    }

    @Override
    public void update(Key key, @Nullable StoredRow stored) {
        CachedRow row = requireNonNull(lastRead);
        size -= row.size();
        fill(row, stored);
        size += row.size();
        row.dirty = true;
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
            state.update(write.row().key(), stored(write.row()));
            write.row().dirty = false;
        }
    }

    private void fill(CachedRow row, @Nullable StoredRow stored) {
        row.cells = stored == null ? null : serializer.cellsOf(stored);
        row.acceptedAt = stored == null ? StoredRow.UNTIMED : stored.acceptedAt();
    }

    private @Nullable StoredRow stored(CachedRow row) {
        return row.cells == null ? null : serializer.rowOf(row.cells, row.acceptedAt);
    }
}
