package io.flinkmerge.targets;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The rows behind a {@link ScriptedConnector}, keyed by their first column. A test can hold a scan
 * half way, and make it fail there.
 */
final class ScriptedStore {

    private static final Map<String, ScriptedStore> STORES = new ConcurrentHashMap<>();

    private final String name = UUID.randomUUID().toString();
    private final List<RowData> initial = new ArrayList<>();
    private final Map<Long, List<Written>> written = new ConcurrentHashMap<>();
    private final AtomicInteger reads = new AtomicInteger();
    private final AtomicInteger starts = new AtomicInteger();
    private final AtomicBoolean failing = new AtomicBoolean();
    private volatile CompletableFuture<Void> gate = CompletableFuture.completedFuture(null);

    /** A store of rows {@code (id, 'stored', 100)}, with ids from zero. */
    static ScriptedStore withRows(int count) {
        ScriptedStore store = new ScriptedStore();
        for (long id = 0; id < count; id++) {
            store.initial.add(row(id));
        }
        STORES.put(store.name, store);
        return store;
    }

    static RowData row(long id) {
        return GenericRowData.of(id, StringData.fromString("stored"), 100L);
    }

    static ScriptedStore named(String name) {
        return STORES.get(name);
    }

    String options(String prefix, ScriptedScan scan, ScriptedSink sink) {
        return "'$connector' = 'scripted', '$store' = '%s', '$scan' = '%s', '$sink' = '%s'"
                .replace("$", prefix)
                .formatted(name, scan, sink);
    }

    int size() {
        return initial.size();
    }

    RowData read(int position) throws IOException {
        if (failing.getAndSet(false)) {
            throw new IOException("The scan fails as the test asked.");
        }
        reads.incrementAndGet();
        if (position == 0) {
            starts.incrementAndGet();
        }
        return initial.get(position);
    }

    /** How often the first row has been read. */
    int starts() {
        return starts.get();
    }

    void holdHalfWay() {
        gate = new CompletableFuture<>();
    }

    boolean isHeld() {
        return !gate.isDone() && reads.get() >= size() / 2 && starts.get() > 0;
    }

    CompletableFuture<Void> mayRead() {
        return isHeld() ? gate : CompletableFuture.completedFuture(null);
    }

    void release() {
        gate.complete(null);
    }

    void releaseIntoFailure() {
        failing.set(true);
        release();
    }

    void write(RowData row) {
        String name = row.isNullAt(1) ? null : row.getString(1).toString();
        written.computeIfAbsent(row.getLong(0), id -> new CopyOnWriteArrayList<>())
                .add(new Written(name, row.getLong(2)));
    }

    /** The totals written for each key, in order. */
    List<List<Long>> histories() {
        return written.values().stream()
                .map(rows -> rows.stream().map(Written::total).toList())
                .toList();
    }

    /** The last name and total written for each key. */
    List<String> written() {
        return written.values().stream()
                .map(rows -> rows.get(rows.size() - 1))
                .map(row -> row.name() + "|" + row.total())
                .toList();
    }

    private record Written(@Nullable String name, long total) {}
}
