package io.flinkmerge.internal.database;

import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventBlock;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.state.EventBlockSerializer;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.LongPredicate;

/**
 * One key group's part of the {@link EventLog}: blocks in state, and the newest events on the heap.
 */
final class GroupLog {

    /** The next position of a group that has no event. */
    static final long NONE = Long.MAX_VALUE;

    /** The state that all groups share, each under its own key. */
    record Storage(
            KeyedBackend backend,
            EventBlockSerializer serializer,
            MapState<Long, EventBlock> blocks,
            ValueState<@Nullable Long> done) {

        static Storage open(RowLayout layout, KeyedBackend backend) {
            RuntimeContext context = backend.context();
            EventBlockSerializer serializer = new EventBlockSerializer(layout.events().layout());
            return new Storage(
                    backend,
                    serializer,
                    context.getMapState(
                            new MapStateDescriptor<>(
                                    "logged-events",
                                    context.createSerializer(Types.LONG),
                                    serializer)),
                    context.getState(new ValueStateDescriptor<>("log-position", Types.LONG)));
        }
    }

    private final Storage storage;
    private final Key key;

    /** The first position of each block. A block stays in state until all its events have left. */
    private final NavigableSet<Long> blocks = new TreeSet<>();

    /** What is left of the first block, once that has been read. */
    private final Deque<Event> head = new ArrayDeque<>();

    private final Deque<Event> tail = new ArrayDeque<>();

    /** The position of the last event that has left. */
    private long done;

    GroupLog(Storage storage, Key key) throws Exception {
        this.storage = storage;
        this.key = key;
        select();
        done = Objects.requireNonNullElse(storage.done().value(), 0L);
        storage.blocks().keys().forEach(blocks::add);
    }

    long done() {
        return done;
    }

    /** Has the events up to a position left out. None may have been read yet. */
    void skipUpTo(long position) {
        done = Math.max(done, position);
    }

    /** The positions of the events in state that are yet to leave. */
    LongSummaryStatistics stored(LongPredicate wanted) throws Exception {
        LongSummaryStatistics positions = new LongSummaryStatistics();
        for (long block : blocks) {
            read(block).stream().mapToLong(Event::sequence).filter(wanted).forEach(positions);
        }
        return positions;
    }

    /** No event that is yet to leave has an earlier position. */
    long next() {
        if (!head.isEmpty()) {
            return head.getFirst().sequence();
        }
        return !blocks.isEmpty()
                ? blocks.first()
                : tail.isEmpty() ? NONE : tail.getFirst().sequence();
    }

    void add(Event event) {
        tail.add(event);
    }

    /**
     * Removes the next event. Null if it has read a block instead, which may move {@link #next} on.
     */
    @Nullable Event poll() throws Exception {
        Event event = blocks.isEmpty() ? tail.poll() : head.poll();
        if (event == null) {
            head.addAll(read(blocks.first()));
        } else {
            done = event.sequence();
        }
        if (head.isEmpty() && !blocks.isEmpty()) {
            select();
            storage.blocks().remove(blocks.pollFirst());
        }
        return event;
    }

    void storeTail() throws Exception {
        if (!tail.isEmpty()) {
            long block = tail.getFirst().sequence();
            select();
            storage.blocks().put(block, storage.serializer().pack(tail));
            blocks.add(block);
            tail.clear();
        }
    }

    void storeDone() throws IOException {
        select();
        storage.done().update(done);
    }

    private List<Event> read(long block) throws Exception {
        select();
        List<Event> events = storage.serializer().unpack(storage.blocks().get(block));
        events.removeIf(event -> event.sequence() <= done);
        return events;
    }

    private void select() {
        storage.backend().select(key);
    }
}
