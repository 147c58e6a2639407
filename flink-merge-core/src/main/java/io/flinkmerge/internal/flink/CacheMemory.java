package io.flinkmerge.internal.flink;

import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.runtime.execution.Environment;
import org.apache.flink.runtime.memory.MemoryManager;
import org.apache.flink.runtime.memory.MemoryReservationException;
import org.apache.flink.streaming.api.graph.StreamConfig;

import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.IdentityHashMap;
import java.util.concurrent.CancellationException;

/**
 * The memory of a row cache: a share of the slot's managed memory, which is off the heap, and then
 * heap.
 */
public final class CacheMemory {

    private final long managedSize;
    private final long heapSize;
    private final IdentityHashMap<ByteBuffer, MemorySegment> segments = new IdentityHashMap<>();
    private long managedInUse;
    private boolean closed;

    private CacheMemory(long managedSize, long heapSize) {
        this.managedSize = managedSize;
        this.heapSize = heapSize;
    }

    public static CacheMemory onHeap(long size) {
        return new CacheMemory(0, size);
    }

    /** The managed memory that Flink has assigned to an operator. Closing it frees its cache. */
    static final class Share implements AutoCloseable {
        private final MemoryManager manager;
        private final long size;
        private @Nullable CacheMemory reserved;

        Share(Environment environment, StreamConfig operator) {
            double fraction =
                    operator.getManagedMemoryFractionOperatorUseCaseOfSlot(
                            ManagedMemoryUseCase.OPERATOR,
                            environment.getJobConfiguration(),
                            environment.getTaskManagerInfo().getConfiguration(),
                            environment.getUserCodeClassLoader().asClassLoader());
            this.manager = environment.getMemoryManager();
            this.size = fraction > 0 ? manager.computeMemorySize(fraction) : 0;
        }

        long size() {
            return size;
        }

        CacheMemory reserve(long heapSize) throws MemoryReservationException {
            reserved = new CacheMemory(size, heapSize);
            manager.reserveMemory(this, size);
            return reserved;
        }

        @Override
        public void close() {
            if (reserved != null) {
                reserved.close();
                manager.releaseAllMemory(this);
            }
        }
    }

    /** How many bytes the caller may hold at once, if it gets all of its heap. */
    public long size() {
        return managedSize + heapSize;
    }

    /** The same, if no more than this much heap is left. */
    public long sizeWith(long heap) {
        return managedSize + Math.min(heap, heapSize);
    }

    @Override
    public String toString() {
        return String.format(
                "%d MB of managed memory and %d MB of heap", managedSize >> 20, heapSize >> 20);
    }

    /** A buffer with arbitrary contents. */
    public ByteBuffer allocate(int bytes) {
        if (managedInUse + bytes > managedSize) {
            return ByteBuffer.allocate(bytes);
        }
        managedInUse += bytes;
        MemorySegment segment =
                MemorySegmentFactory.allocateOffHeapUnsafeMemory(bytes, this, () -> {});
        ByteBuffer buffer = segment.processAsByteBuffer(whole -> whole);
        segments.put(buffer, segment);
        return buffer;
    }

    public void free(ByteBuffer buffer) {
        MemorySegment segment = segments.remove(buffer);
        if (segment != null) {
            managedInUse -= segment.size();
            segment.free();
        }
    }

    /** Lets another thread read the buffers, which the end of the task would free under it. */
    public synchronized void whileOpen(Runnable reading) {
        if (closed) {
            throw new CancellationException("The task has ended.");
        }
        reading.run();
    }

    private synchronized void close() {
        closed = true;
        segments.values().forEach(MemorySegment::free);
        segments.clear();
    }
}
