package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Key;

import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.runtime.RowSerializer;
import org.apache.flink.core.fs.CloseableRegistry;
import org.apache.flink.runtime.checkpoint.CheckpointType;
import org.apache.flink.runtime.memory.MemoryReservationException;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.SnapshotResult;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManager;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.types.Row;
import org.apache.flink.util.function.ThrowingConsumer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RunnableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** The operator's keyed state, reachable for any key at any time. */
public final class KeyedBackend {

    private final KeyedStateBackend<Key> backend;
    private final InternalTimeServiceManager<?> timeService;
    private final RuntimeContext context;
    private final int maxParallelism;
    private final KeyGroupRange range;
    private final List<Key> groupKeys;
    private final Collection<KeyedStateHandle> restoredRawState;
    private final CacheMemory.Share managedMemory;

    private RawKeyedState.@Nullable Content rawState;

    KeyedBackend(
            KeyedStateBackend<Key> backend,
            InternalTimeServiceManager<?> timeService,
            RuntimeContext context,
            Collection<KeyedStateHandle> restoredRawState,
            CacheMemory.Share managedMemory) {
        TaskInfo task = context.getTaskInfo();
        this.backend = backend;
        this.timeService = timeService;
        this.context = context;
        this.restoredRawState = restoredRawState;
        this.managedMemory = managedMemory;
        this.maxParallelism = task.getMaxNumberOfParallelSubtasks();
        this.range =
                KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                        maxParallelism,
                        task.getNumberOfParallelSubtasks(),
                        task.getIndexOfThisSubtask());
        this.groupKeys = findGroupKeys();
    }

    public RuntimeContext context() {
        return context;
    }

    /** Points all state at the key. Keys are immutable, so the same instance needs no work. */
    @SuppressWarnings("ReferenceEquality")
    public void select(Key key) {
        if (backend.getCurrentKey() != key) {
            backend.setCurrentKey(key);
        }
    }

    /** Whether state lives on the heap as objects, where a cache on the heap would gain nothing. */
    public boolean keepsObjects() {
        // RocksDB gives the same answer if only its timers are on the heap.
        return !backend.isSafeToReuseKVState() && takesRawState();
    }

    /** The place of the key's group among those of this subtask. */
    public int groupOf(Key key) {
        return groupOfHash(key.hashCode());
    }

    public int groupOfHash(int keyHash) {
        return KeyGroupRangeAssignment.computeKeyGroupForKeyHash(keyHash, maxParallelism)
                - range.getStartKeyGroup();
    }

    public int groupCount() {
        return range.getNumberOfKeyGroups();
    }

    /**
     * Sorts by key nearly as RocksDB does: by key group, and then by the hash that a key's bytes
     * start with. Items of one key keep their order.
     */
    public <T> List<T> inKeyOrder(List<T> items, Function<T, Key> keyOf) {
        // Plain numbers sort several times as fast. Each ends in its item's place in the list,
        // which in a long list takes the hash's lowest bits too.
        long placeMask = Long.highestOneBit(items.size()) * 2 - 1;
        long[] order = new long[items.size()];
        Arrays.setAll(
                order, place -> (orderOf(keyOf.apply(items.get(place))) & ~placeMask) | place);
        Arrays.sort(order);
        return Arrays.stream(order).mapToObj(each -> items.get((int) (each & placeMask))).toList();
    }

    /** A job has at most 32,768 key groups, which leaves the low 16 bits free. */
    private long orderOf(Key key) {
        return (((long) groupOf(key) << Integer.SIZE) | Integer.toUnsignedLong(key.hashCode()))
                << Short.SIZE;
    }

    /**
     * For each key group of this subtask, a fixed key that no row has. State under it belongs to
     * the group as a whole, and so follows the group's rows when the job is rescaled.
     */
    public List<Key> groupKeys() {
        return groupKeys;
    }

    /** The number that the first of this subtask's key groups has in the job. */
    public int firstGroup() {
        return range.getStartKeyGroup();
    }

    private List<Key> findGroupKeys() {
        Key[] keys = new Key[groupCount()];
        for (int hash = 0, missing = keys.length; missing > 0; hash++) {
            Key key = new Key(new byte[0], hash);
            int group = groupOf(key);
            if (group >= 0 && group < keys.length && keys[group] == null) {
                keys[group] = key;
                missing--;
            }
        }
        return List.of(keys);
    }

    /** Selects each key that has a value in the named state, and visits it. */
    public void forEachKey(String state, ThrowingConsumer<Key, Exception> visitor)
            throws Exception {
        try (Stream<Key> keys = backend.getKeys(state, VoidNamespace.INSTANCE)) {
            for (Iterator<Key> each = keys.iterator(); each.hasNext(); ) {
                Key key = each.next();
                select(key);
                visitor.accept(key);
            }
        }
    }

    /** A state of several fields, each of which may be null and migrates on its own. */
    public ValueState<@Nullable Row> rowState(String name, TypeSerializer<?>... fields) {
        return context.getState(new ValueStateDescriptor<>(name, new RowSerializer(fields)));
    }

    public KeyQueue queue(String name) {
        return new KeyQueue(name, this, timeService, backend.getKeySerializer());
    }

    /**
     * The memory for a cache of rows. Managed memory is taken only if there is more of it than of
     * heap. Without raw state a checkpoint waits for the whole cache to be written, so it then
     * stays small.
     */
    public CacheMemory cacheMemory(long heapSize) throws MemoryReservationException {
        long heap = keepsObjects() ? 0 : heapSize;
        return takesRawState() && managedMemory.size() > heapSize
                ? managedMemory.reserve(heap)
                : CacheMemory.onHeap(heap);
    }

    /** False if Flink needs the raw keyed state for timers, as RocksDB with heap timers does. */
    public boolean takesRawState() {
        return !(backend instanceof AbstractKeyedStateBackend<?> known
                && known.requiresLegacySynchronousTimerSnapshots(CheckpointType.CHECKPOINT));
    }

    /** Makes this the raw state of the snapshot that is about to be taken. */
    public void addToSnapshot(RawKeyedState.Content content) {
        rawState = content;
    }

    /** Reads each key group of the raw state that the task started from. */
    public void readRawState(ThrowingConsumer<InputStream, IOException> reader) throws IOException {
        RawKeyedState.read(restoredRawState, reader);
    }

    void completeSnapshot(
            OperatorSnapshotFutures snapshot,
            CheckpointStreamFactory storage,
            CloseableRegistry task,
            Executor background)
            throws IOException {
        if (rawState != null) {
            RunnableFuture<SnapshotResult<KeyedStateHandle>> writing =
                    RawKeyedState.write(rawState, range, storage, task);
            snapshot.setKeyedStateRawFuture(writing);
            // Flink would start on it only after the backend's files, and till then the cache fills
            // with copies.
            background.execute(writing);
            rawState = null;
        }
    }
}
