package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.processor.SpilledEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.state.EventSerializer;

import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

import java.io.IOException;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Events on the heap by the time they wait for, serialized, so each takes little and no objects.
 */
final class EventBuckets {

    /** The heap that a bucket takes beyond its buffer: a tree node, its time and two wrappers. */
    private static final int BUCKET_OVERHEAD = 160;

    private final NavigableMap<Long, DataOutputSerializer> buckets = new TreeMap<>();
    private final EventSerializer serializer;
    private final HeapBudget budget;

    EventBuckets(EventSerializer serializer, HeapBudget budget) {
        this.serializer = serializer;
        this.budget = budget;
    }

    void add(Event event) throws IOException {
        DataOutputSerializer bucket = buckets.get(event.time());
        long before = bucket == null ? 0 : size(bucket);
        if (bucket == null) {
            bucket = new DataOutputSerializer(1);
            buckets.put(event.time(), bucket);
        }
        serializer.serialize(event, bucket);
        budget.add(size(bucket) - before);
    }

    boolean isEmpty() {
        return buckets.isEmpty();
    }

    long earliestTime() {
        return buckets.firstKey();
    }

    long latestTime() {
        return buckets.lastKey();
    }

    /** Removes the events of one time, and hands them over as they arrived. */
    void remove(long time, SpilledEvents.Receiver receiver) throws Exception {
        DataOutputSerializer bucket = buckets.remove(time);
        if (bucket != null) {
            budget.add(-size(bucket));
            read(bucket, receiver);
        }
    }

    void forEach(SpilledEvents.Receiver receiver) throws Exception {
        for (DataOutputSerializer bucket : buckets.values()) {
            read(bucket, receiver);
        }
    }

    private void read(DataOutputSerializer bucket, SpilledEvents.Receiver receiver)
            throws Exception {
        DataInputDeserializer in =
                new DataInputDeserializer(bucket.getSharedBuffer(), 0, bucket.length());
        while (in.available() > 0) {
            receiver.accept(serializer.deserialize(in));
        }
    }

    private static long size(DataOutputSerializer bucket) {
        return BUCKET_OVERHEAD + (long) bucket.getSharedBuffer().length;
    }
}
