package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Event;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.runtime.io.disk.RandomAccessInputView;
import org.apache.flink.runtime.io.disk.SimpleCollectingOutputView;
import org.apache.flink.runtime.io.disk.iomanager.IOManager;
import org.apache.flink.runtime.memory.MemoryAllocationException;
import org.apache.flink.runtime.memory.MemoryManager;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;

/**
 * Sorts a batch job's events in managed memory, and on disk beyond that.
 *
 * <p>Flink's sorter leaves the records where they came and reads them back at random, which misses
 * the processor's caches every time. This appends each to the bucket for its range of hashes, and
 * then sorts one small bucket after another.
 */
final class EventSorter implements AutoCloseable {
    private static final int MAX_BUCKETS = 256;

    /** Each bucket wastes a part of its last page. */
    private static final int MIN_PAGES_PER_BUCKET = 8;

    /** A bucket is sorted on the heap. */
    private static final int MAX_BUCKET_BYTES = 4 << 20;

    private final TypeSerializer<Event> serializer;
    private final MemoryManager memory;
    private final SortedRuns runs;
    private final @Nullable Bucket[] buckets;
    private final Deque<MemorySegment> usedBefore = new ArrayDeque<>();
    private int freePages;

    /** Takes up to the given number of pages, as it needs them. */
    EventSorter(TypeSerializer<Event> serializer, MemoryManager memory, int pages, IOManager disk) {
        this.serializer = serializer;
        this.memory = memory;
        this.runs = new SortedRuns(serializer, disk);
        this.buckets = new Bucket[Math.max(1, Math.min(MAX_BUCKETS, pages / MIN_PAGES_PER_BUCKET))];
        this.freePages = pages;
    }

    void add(Event event, long timestamp) throws Exception {
        SortedEvent added = SortedEvent.of(event, timestamp);
        int mostPages = added.maxSize() / memory.getPageSize() + 1;
        if (mostPages > freePages) {
            runs.add(this::drainMemory);
            if (mostPages > freePages) {
                runs.add(sink -> sink.accept(added));
                return;
            }
        }
        int range = added.rangeAmong(buckets.length);
        Bucket bucket = buckets[range];
        if (bucket == null) {
            bucket = new Bucket();
            buckets[range] = bucket;
        }
        added.write(serializer, bucket.out);
        bucket.count++;
        if (bucket.out.getCurrentOffset() > MAX_BUCKET_BYTES) {
            runs.add(this::drainMemory);
        }
    }

    /** Passes on all that was added, in order. */
    void drain(SortedEvent.Sink sink) throws Exception {
        if (runs.isEmpty()) {
            drainMemory(sink);
        } else {
            runs.add(this::drainMemory);
            runs.drain(sink);
        }
    }

    private void drainMemory(SortedEvent.Sink sink) throws Exception {
        for (int range = 0; range < buckets.length; range++) {
            Bucket bucket = buckets[range];
            if (bucket != null) {
                for (SortedEvent event : bucket.sorted()) {
                    sink.accept(event);
                }
                buckets[range] = null;
                usedBefore.addAll(bucket.pages);
                freePages += bucket.pages.size();
            }
        }
    }

    private MemorySegment nextPage() {
        freePages--;
        try {
            return usedBefore.isEmpty() ? memory.allocatePages(this, 1).get(0) : usedBefore.pop();
        } catch (MemoryAllocationException e) {
            throw new FlinkRuntimeException(
                    "The merge did not get its share of managed memory.", e);
        }
    }

    @Override
    public void close() {
        memory.releaseAll(this);
        runs.close();
    }

    private final class Bucket {
        final ArrayList<MemorySegment> pages = new ArrayList<>();
        final SimpleCollectingOutputView out =
                new SimpleCollectingOutputView(
                        pages, EventSorter.this::nextPage, memory.getPageSize());
        int count;

        SortedEvent[] sorted() throws IOException {
            DataInputView in = new RandomAccessInputView(pages, memory.getPageSize());
            SortedEvent[] events = new SortedEvent[count];
            for (int i = 0; i < count; i++) {
                events[i] = SortedEvent.read(serializer, in);
            }
            return SortedEvent.sorted(events);
        }
    }
}
