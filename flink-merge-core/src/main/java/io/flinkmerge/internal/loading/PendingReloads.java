package io.flinkmerge.internal.loading;

import io.flinkmerge.internal.flink.KeyQueue;
import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventLayout;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.EventSerializer;

import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Keys that are to be read again once the target shows their last write. Their events wait in state
 * meanwhile, the one that asked for the reload first.
 */
final class PendingReloads {

    private static final String STATE = "reloading-events";

    private final KeyedBackend backend;
    private final ListState<Event> events;
    private final EventSerializer serializer;
    private final KeyQueue queue;

    /** Each key with the watermark that was ahead of it, the oldest first. */
    private final Map<Key, Long> keys = new LinkedHashMap<>();

    private long count;

    PendingReloads(CheckedSpec spec, KeyedBackend backend) throws Exception {
        this.backend = backend;
        this.serializer = new EventSerializer(new EventLayout(spec).layout());
        this.events = backend.context().getListState(new ListStateDescriptor<>(STATE, serializer));
        this.queue = backend.queue("reloading");
        backend.forEachKey(
                STATE,
                key -> {
                    keys.put(key, Long.MIN_VALUE);
                    events.get().forEach(event -> count++);
                });
    }

    /** Fails a restore that would leave such events behind. */
    static void checkNone(KeyedBackend backend) throws Exception {
        backend.forEachKey(
                STATE,
                key -> {
                    throw Tasks.fatal(
                            "Cannot restore the merge's state: events in it wait for a reload, which"
                                    + " needs 'merge.on-miss' = 'lookup'. Keep that option until no"
                                    + " event waits.");
                });
    }

    long count() {
        return count;
    }

    boolean has(Key key) {
        return !keys.isEmpty() && keys.containsKey(key);
    }

    /**
     * Starts or prolongs the wait of a key, until the target shows what was written by the time.
     */
    void await(Key key, long time, long watermark) {
        keys.putIfAbsent(key, watermark);
        queue.add(key, time);
    }

    void add(Event event) throws Exception {
        backend.select(event.key());
        events.add(event);
        count++;
    }

    /** A key that awaits a time before the given one. */
    @Nullable Key poll(long before) throws Exception {
        KeyQueue.Entry due = keys.isEmpty() ? null : KnownKeys.pollBefore(queue, before);
        return due == null ? null : due.key();
    }

    /** Ends the wait of a key, and returns its events. */
    List<Event> remove(Key key) throws Exception {
        List<Event> removed = new ArrayList<>();
        backend.select(key);
        events.get().forEach(event -> removed.add(serializer.current(event)));
        events.clear();
        keys.remove(key);
        count -= removed.size();
        return removed;
    }

    long oldestWatermark() {
        return keys.isEmpty() ? Long.MAX_VALUE : keys.values().iterator().next();
    }
}
