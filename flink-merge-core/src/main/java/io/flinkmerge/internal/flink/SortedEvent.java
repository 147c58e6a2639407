package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Event;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.function.ThrowingConsumer;

import java.io.IOException;
import java.util.Arrays;

/**
 * An event in a batch sort, which brings those of one key together in the order of their
 * timestamps.
 *
 * @param hash of the key, mixed, since the hashes that a stream's own key lends may lie close
 */
record SortedEvent(int hash, long timestamp, Event event) implements Comparable<SortedEvent> {
    private static final int GOLDEN_RATIO = 0x9e3779b9;

    /** More than is written besides the key and the cells. */
    private static final int OVERHEAD = 48;

    /** Takes events in their order. */
    interface Sink extends ThrowingConsumer<SortedEvent, Exception> {}

    static SortedEvent of(Event event, long timestamp) {
        return new SortedEvent(event.key().hashCode() * GOLDEN_RATIO, timestamp, event);
    }

    static SortedEvent read(TypeSerializer<Event> serializer, DataInputView in) throws IOException {
        long timestamp = in.readLong();
        return of(serializer.deserialize(in), timestamp);
    }

    void write(TypeSerializer<Event> serializer, DataOutputView out) throws IOException {
        out.writeLong(timestamp);
        serializer.serialize(event, out);
    }

    int maxSize() {
        return event.key().bytes().length + event.cells().length + OVERHEAD;
    }

    /** Sorts plain numbers first, so that only events of one hash have to be compared. */
    static SortedEvent[] sorted(SortedEvent[] events) {
        long[] hashAndPlace = new long[events.length];
        Arrays.setAll(hashAndPlace, i -> ((long) events[i].hash << Integer.SIZE) | i);
        Arrays.sort(hashAndPlace);
        SortedEvent[] sorted = new SortedEvent[events.length];
        Arrays.setAll(sorted, i -> events[(int) hashAndPlace[i]]);
        int from = 0;
        for (int to = 1; to <= sorted.length; to++) {
            if (to == sorted.length || sorted[to].hash != sorted[from].hash) {
                Arrays.sort(sorted, from, to);
                from = to;
            }
        }
        return sorted;
    }

    /** In which of so many equal ranges of hashes it lies. The ranges ascend as events do. */
    int rangeAmong(int ranges) {
        return (int) ((((long) hash - Integer.MIN_VALUE) * ranges) >>> Integer.SIZE);
    }

    @Override
    public int compareTo(SortedEvent other) {
        if (hash != other.hash) {
            return Integer.compare(hash, other.hash);
        }
        int keys = event.key().compareTo(other.event.key());
        return keys != 0 ? keys : Long.compare(timestamp, other.timestamp);
    }
}
