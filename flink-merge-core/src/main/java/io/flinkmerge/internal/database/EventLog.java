package io.flinkmerge.internal.database;

import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The events that wait for a checkpoint before they are written. An event's sequence is its
 * position, which ascends as they come. They are kept by key group, so that they follow their keys
 * when the job is rescaled.
 *
 * <p>Each attempt starts at a random distance from the last position. So a position names one
 * event, also among jobs that have started from the same savepoint.
 */
final class EventLog {

    /** How much heap the newest events may take before they go to state. */
    private static final int TAIL_BYTES = 2 << 20;

    private static final int EVENT_OVERHEAD = 128;
    private static final long ATTEMPT_DISTANCE = 1L << 40;

    private final KeyedBackend backend;
    private final List<GroupLog> groups = new ArrayList<>();

    /** The groups that have events, but for the current one. */
    private final Queue<GroupLog> waiting =
            new PriorityQueue<>(Comparator.comparingLong(GroupLog::next));

    private GroupLog current;
    private long tailBytes;
    private long last;
    private long count;

    EventLog(RowLayout layout, KeyedBackend backend) throws Exception {
        this.backend = backend;
        GroupLog.Storage storage = GroupLog.Storage.open(layout, backend);
        for (Key key : backend.groupKeys()) {
            GroupLog group = new GroupLog(storage, key);
            LongSummaryStatistics positions = group.stored(any -> true);
            count += positions.getCount();
            last = Math.max(last, Math.max(group.done(), positions.getMax()));
            groups.add(group);
        }
        current = groups.get(0);
        groups.stream()
                .skip(1)
                .filter(group -> group.next() != GroupLog.NONE)
                .forEach(waiting::add);
    }

    /** To be called once, before events are added. */
    void startAttempt() {
        last += ThreadLocalRandom.current().nextLong(1, ATTEMPT_DISTANCE);
    }

    int groupCount() {
        return groups.size();
    }

    long count() {
        return count;
    }

    /** No event has a later position. */
    long last() {
        return last;
    }

    /** The position of the group's last event that has left. */
    long done(int group) {
        return groups.get(group).done();
    }

    /** Whether the position is that of the group's last event to leave, or of one yet to leave. */
    boolean holds(int group, long position) throws IOException {
        try {
            return position == done(group)
                    || groups.get(group).stored(each -> each == position).getCount() > 0;
        } catch (Exception e) {
            throw new IOException("Cannot read the logged events.", e);
        }
    }

    /** Has the group's events up to a position left out. */
    void skipUpTo(int group, long position) {
        groups.get(group).skipUpTo(position);
        last = Math.max(last, position);
    }

    @SuppressWarnings("ReferenceEquality")
    void add(Event event) throws Exception {
        GroupLog group = groups.get(backend.groupOf(event.key()));
        boolean wasEmpty = group.next() == GroupLog.NONE;
        group.add(event.withSequence(++last));
        if (wasEmpty && group != current) {
            waiting.add(group);
        }
        count++;
        tailBytes += EVENT_OVERHEAD + (long) event.cells().length;
        if (tailBytes >= TAIL_BYTES) {
            storeTails();
        }
    }

    /**
     * Removes an event that is not beyond the given position. A key's events leave in their order.
     *
     * @param byGroup whether to finish one key group before the next, so that the events of a key
     *     lie close. Otherwise all events leave in their order.
     */
    @Nullable Event poll(long upTo, boolean byGroup) throws Exception {
        while (true) {
            if (!byGroup || !isDue(current, upTo)) {
                turnToOldest();
            }
            if (!isDue(current, upTo)) {
                count = current.next() == GroupLog.NONE ? 0 : count;
                return null;
            }
            Event event = current.poll();
            if (event != null) {
                count--;
                return event;
            }
        }
    }

    /** Returns how far each key group has come. All that has left must have been written. */
    long[] snapshot() throws Exception {
        storeTails();
        for (GroupLog group : groups) {
            group.storeDone();
        }
        return groups.stream().mapToLong(GroupLog::done).toArray();
    }

    private void turnToOldest() {
        GroupLog other = waiting.peek();
        if (other != null && other.next() < current.next()) {
            waiting.remove();
            if (current.next() != GroupLog.NONE) {
                waiting.add(current);
            }
            current = other;
        }
    }

    private static boolean isDue(GroupLog group, long upTo) {
        return group.next() != GroupLog.NONE && group.next() <= upTo;
    }

    private void storeTails() throws Exception {
        for (GroupLog group : groups) {
            group.storeTail();
        }
        tailBytes = 0;
    }
}
