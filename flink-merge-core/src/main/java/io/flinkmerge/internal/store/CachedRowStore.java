package io.flinkmerge.internal.store;

import io.flinkmerge.internal.flink.CacheMemory;
import io.flinkmerge.internal.flink.Driver;
import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.util.function.ThrowingConsumer;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/**
 * A write-back cache, which spares RocksDB its reads and writes, and the heap backend its garbage
 * collector.
 *
 * <p>A checkpoint does not wait for changed rows to reach the backend: it holds them in a {@link
 * RowSnapshot}, which costs a copy where a write costs ten. The backend gets a row when it is
 * evicted, or when it has stopped changing, so that checkpoints do not hold it for ever.
 */
final class CachedRowStore implements RowStore {

    private static final Logger LOG = LoggerFactory.getLogger(RowStore.class);

    /** How many snapshots hold a row that no longer changes. */
    private static final int SNAPSHOTS_PER_ROW = 5;

    private final RowStore state;
    private final KeyedBackend backend;
    private final ProcessingTimeService time;
    private final StoredRowSerializer serializer;
    private final CacheMemory memory;
    private final RowCache cache;

    private boolean writingBack;
    private long misses;

    CachedRowStore(
            RowStore state,
            KeyedBackend backend,
            ProcessingTimeService time,
            StoredRowSerializer serializer,
            CacheMemory memory) {
        this.state = state;
        this.backend = backend;
        this.time = time;
        this.serializer = serializer;
        this.memory = memory;
        this.cache = new RowCache(memory, serializer, this::write);
        LOG.info("Rows are cached in {}.", memory);
    }

    @Override
    public RowHandle read(Key key) throws IOException {
        CachedRow entry = cache.find(key);
        StoredRow row = entry == null ? readState(key) : entry.row(serializer);
        if (entry == null) {
            entry = cache.add(key, row);
        }
        if (entry != null) {
            entry.setUses(entry.uses() + 1);
        }
        return new StateHandle(key, row, next -> put(key, next));
    }

    @Override
    public void prefetch(Key[] keys) {
        cache.prefetch(keys);
    }

    @Override
    public void put(Key key, @Nullable StoredRow row) throws IOException {
        if (!cache.put(key, inOwnLayout(row))) {
            state.put(key, row);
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
    public void snapshot(Driver.Snapshot kind) throws IOException {
        // Other programs read savepoints, and they see only the backend's state.
        if (kind != Driver.Snapshot.CHECKPOINT || !backend.takesRawState()) {
            flush();
            return;
        }
        RowSnapshot snapshot = cache.snapshot(backend::groupOfHash, backend.groupCount());
        if (snapshot != null) {
            backend.addToSnapshot(snapshot);
            if (!writingBack) {
                writingBack = true;
                scheduleWriteBack(0, 0);
            }
        }
    }

    @Override
    public void resize(long bytes) throws IOException {
        cache.resize(memory.sizeWith(bytes));
    }

    /** Takes a page at a time, and leaves the events at least half of the task's time. */
    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void scheduleWriteBack(long page, long delay) {
        time.registerTimer(
                time.getCurrentProcessingTime() + delay,
                due -> {
                    long start = time.getCurrentProcessingTime();
                    OptionalLong next = cache.writeBack(page, SNAPSHOTS_PER_ROW);
                    writingBack = next.isPresent();
                    next.ifPresent(
                            each ->
                                    scheduleWriteBack(
                                            each, time.getCurrentProcessingTime() - start));
                });
    }

    private void flush() throws IOException {
        OptionalLong page = OptionalLong.of(0);
        while (page.isPresent()) {
            page = cache.writeBack(page.getAsLong(), 0);
        }
    }

    /** RocksDB takes rows faster in its key order than at random. */
    private void write(List<RowCache.Write> writes) throws IOException {
        for (RowCache.Write write : backend.inKeyOrder(writes, RowCache.Write::key)) {
            state.put(write.key(), write.row());
        }
    }

    private @Nullable StoredRow readState(Key key) throws IOException {
        misses++;
        return inOwnLayout(state.read(key).get());
    }

    private @Nullable StoredRow inOwnLayout(@Nullable StoredRow row) {
        return row == null ? null : serializer.rowOf(serializer.cellsOf(row), row.acceptedAt());
    }
}
