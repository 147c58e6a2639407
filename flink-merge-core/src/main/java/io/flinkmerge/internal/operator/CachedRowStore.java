package io.flinkmerge.internal.operator;

import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;

import static java.util.Objects.requireNonNull;

/**
 * A write-back cache in front of a state backend that serializes. A changed row is written when it
 * is evicted, or at the next checkpoint. Caffeine admits a row only if it is used more often than
 * the one it would displace, so a stream of rare keys does not push out the hot ones.
 */
final class CachedRowStore implements RowStore {

    /**
     * The heap that a row takes beyond its key's and its own cells: nine objects and a table slot.
     */
    private static final int ENTRY_OVERHEAD = 232;

    /** Rows may change this much in size before the cache is told. */
    private static final int WEIGHT_SLACK = 32;

    private static final class Entry {

        final Key key;
        @Nullable StoredRow row;
        boolean dirty;
        int weight;

        Entry(Key key, @Nullable StoredRow row) {
            this.key = key;
            this.row = row;
        }

        int size() {
            return ENTRY_OVERHEAD + key.bytes().length + (row == null ? 0 : row.cells().length);
        }
    }

    private final RowStore state;
    private final Cache<Key, Entry> cache;

    /** Caffeine swallows what a listener throws, so evicted rows are written after it returns. */
    private final Queue<Entry> evicted = new ArrayDeque<>();

    private @Nullable Entry lastRead;

    CachedRowStore(RowStore state, long bytes) {
        this.state = state;
        this.cache =
                Caffeine.newBuilder()
                        .executor(Runnable::run)
                        .maximumWeight(bytes)
                        .<Key, Entry>weigher((key, entry) -> entry.weight)
                        .evictionListener((key, entry, cause) -> evicted.add(requireNonNull(entry)))
                        .build();
    }

    @Override
    public @Nullable StoredRow get(Key key) throws IOException {
        Entry entry = cache.getIfPresent(key);
        writeEvicted();
        lastRead = entry != null ? entry : new Entry(key, state.get(key));
        return lastRead.row;
    }

    @Override
    public void update(Key key, @Nullable StoredRow row) throws IOException {
        Entry entry = requireNonNull(lastRead);
        entry.row = row;
        entry.dirty = true;
        if (Math.abs(entry.size() - entry.weight) > WEIGHT_SLACK) {
            entry.weight = entry.size();
            cache.put(entry.key, entry);
            writeEvicted();
        }
    }

    @Override
    public void flush() throws IOException {
        for (Entry entry : cache.asMap().values()) {
            write(entry);
        }
        writeEvicted();
    }

    @Override
    public void resize(long bytes) throws IOException {
        cache.policy().eviction().orElseThrow().setMaximum(bytes);
        writeEvicted();
    }

    private void writeEvicted() throws IOException {
        for (Entry entry = evicted.poll(); entry != null; entry = evicted.poll()) {
            write(entry);
            // If it is the row being worked on, the next update has to put it back.
            entry.weight = 0;
        }
    }

    private void write(Entry entry) throws IOException {
        if (entry.dirty) {
            state.update(entry.key, entry.row);
            entry.dirty = false;
        }
    }
}
