package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.processor.SpilledEvents;
import io.flinkmerge.internal.processor.TieOrder;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventLayout;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.EventSerializer;

import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;

/**
 * Events that wait for the watermark or for the preload.
 *
 * <p>They wait on the heap, which takes no timer and no state access; a checkpoint copies them to
 * one list for each key group. When the heap's share is full, those that will wait longest are
 * spilled to state. A whole time is always spilled at once, so of the events of one time, the
 * spilled ones arrived first.
 */
final class WaitingEvents {

    /** How many bytes of events a checkpoint unpacks at a time. */
    private static final int SNAPSHOT_CHUNK_BYTES = 1 << 20;

    private final KeyedBackend backend;
    private final HeapBudget budget;
    private final EventSerializer serializer;
    private final EventBuckets onHeap;
    private final SpilledEvents spilled;
    private final LongConsumer setTimer;
    private final TieOrder tieOrder;
    private final SpilledEvents.Receiver receiver;
    private final ListState<Event> checkpointed;
    private final List<Key> groupKeys;
    private final Set<Integer> checkpointedGroups = new HashSet<>();
    private final Map<Integer, List<Event>> chunk = new HashMap<>();
    private int chunkBytes;
    private long count;

    WaitingEvents(
            CheckedSpec spec,
            KeyedBackend backend,
            HeapBudget budget,
            SpilledEvents.Receiver receiver) {
        this.backend = backend;
        this.budget = budget;
        this.serializer = new EventSerializer(new EventLayout(spec).layout());
        this.onHeap = new EventBuckets(serializer, budget);
        this.spilled = new SpilledEvents(spec, backend.context());
        this.setTimer = backend.timers(this::releaseSpilled);
        this.tieOrder = new TieOrder(spec);
        this.receiver = receiver;
        this.checkpointed =
                backend.context()
                        .getListState(new ListStateDescriptor<>("waiting-on-heap", serializer));
        this.groupKeys = backend.groupKeys();
    }

    long count() {
        return count;
    }

    void add(Event event) throws Exception {
        count++;
        onHeap.add(event);
        while (budget.isExceeded() && !onHeap.isEmpty()) {
            spill(onHeap.latestTime());
        }
    }

    /** Hands over, in order, every event that waits for the given time or an earlier one. */
    void releaseUpTo(long time) throws Exception {
        if (count > 0) {
            backend.fireTimersUpTo(time);
            while (!onHeap.isEmpty() && onHeap.earliestTime() <= time) {
                releaseEarliest();
            }
        }
    }

    void snapshot() throws Exception {
        for (int group : checkpointedGroups) {
            backend.select(groupKeys.get(group));
            checkpointed.clear();
        }
        checkpointedGroups.clear();
        onHeap.forEach(this::addToSnapshot);
        writeChunk();
    }

    void restore() throws Exception {
        count = backend.sum(SpilledEvents.countsDescriptor());
        for (int group = 0; group < groupKeys.size(); group++) {
            backend.select(groupKeys.get(group));
            for (Event event : checkpointed.get()) {
                checkpointedGroups.add(group);
                add(event);
            }
        }
    }

    private void releaseEarliest() throws Exception {
        if (tieOrder.isArrival()) {
            onHeap.remove(onHeap.earliestTime(), this::release);
            return;
        }
        List<Event> events = new ArrayList<>();
        onHeap.remove(onHeap.earliestTime(), events::add);
        for (Event event : tieOrder.sorted(events)) {
            release(event);
        }
    }

    private void releaseSpilled(Key key, long time) throws Exception {
        while (!onHeap.isEmpty() && onHeap.earliestTime() < time) {
            releaseEarliest();
        }
        if (!tieOrder.isArrival()) {
            // Later arrivals of this time may sort ahead of the spilled ones.
            spill(time);
        }
        backend.select(key);
        spilled.release(
                time,
                event -> {
                    release(event);
                    backend.select(key);
                });
    }

    private void release(Event event) throws Exception {
        count--;
        receiver.accept(event);
    }

    private void spill(long time) throws Exception {
        onHeap.remove(
                time,
                event -> {
                    backend.select(event.key());
                    if (spilled.add(event)) {
                        setTimer.accept(time);
                    }
                });
    }

    private void addToSnapshot(Event event) throws Exception {
        chunk.computeIfAbsent(backend.groupOf(event.key()), group -> new ArrayList<>()).add(event);
        chunkBytes += event.cells().length;
        if (chunkBytes >= SNAPSHOT_CHUNK_BYTES) {
            writeChunk();
        }
    }

    private void writeChunk() throws Exception {
        for (Map.Entry<Integer, List<Event>> group : chunk.entrySet()) {
            backend.select(groupKeys.get(group.getKey()));
            checkpointed.addAll(group.getValue());
            checkpointedGroups.add(group.getKey());
        }
        chunk.clear();
        chunkBytes = 0;
    }
}
