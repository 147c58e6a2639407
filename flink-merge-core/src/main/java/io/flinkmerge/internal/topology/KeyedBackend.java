package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.row.Key;

import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManager;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerService;
import org.apache.flink.streaming.api.operators.Triggerable;
import org.apache.flink.streaming.api.watermark.Watermark;

import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * The operator's keyed state and event-time timers, reachable for any key at any time.
 *
 * <p>Uses Flink's internal API: {@link KeyedStateBackend}, {@link InternalTimerService}, {@link
 * InternalTimeServiceManager} and {@link KeyGroupRangeAssignment}.
 */
final class KeyedBackend {

    /** Is called for a timer, with its key selected. */
    interface TimerCallback {
        void fire(Key key, long time) throws Exception;
    }

    private final KeyedStateBackend<Key> backend;
    private final InternalTimeServiceManager<?> timeService;
    private final RuntimeContext context;
    private final int maxParallelism;
    private final KeyGroupRange range;

    KeyedBackend(
            KeyedStateBackend<Key> backend,
            InternalTimeServiceManager<?> timeService,
            RuntimeContext context) {
        TaskInfo task = context.getTaskInfo();
        this.backend = backend;
        this.timeService = timeService;
        this.context = context;
        this.maxParallelism = task.getMaxNumberOfParallelSubtasks();
        this.range =
                KeyGroupRangeAssignment.computeKeyGroupRangeForOperatorIndex(
                        maxParallelism,
                        task.getNumberOfParallelSubtasks(),
                        task.getIndexOfThisSubtask());
    }

    RuntimeContext context() {
        return context;
    }

    /** Points all state at the key. Keys are immutable, so the same instance needs no work. */
    @SuppressWarnings("ReferenceEquality")
    void select(Key key) {
        if (backend.getCurrentKey() != key) {
            backend.setCurrentKey(key);
        }
    }

    /** Whether state lives on the heap as objects, where a cache would gain nothing. */
    boolean keepsObjects() {
        return !backend.isSafeToReuseKVState();
    }

    /** The place of the key's group among those of this subtask. */
    int groupOf(Key key) {
        return KeyGroupRangeAssignment.assignToKeyGroup(key, maxParallelism)
                - range.getStartKeyGroup();
    }

    /**
     * Sorts keys as RocksDB does: by key group, and then by the hash that their bytes start with.
     */
    long orderOf(Key key) {
        return ((long) groupOf(key) << Integer.SIZE) | Integer.toUnsignedLong(key.hashCode());
    }

    /**
     * For each key group of this subtask, a fixed key that no row has. State under it belongs to
     * the group as a whole, and so follows the group's rows when the job is rescaled.
     */
    List<Key> groupKeys() {
        Key[] keys = new Key[range.getNumberOfKeyGroups()];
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

    /** Adds up the values of a map state over all keys. */
    long sum(MapStateDescriptor<Long, Integer> descriptor) throws Exception {
        MapState<Long, Integer> state = context.getMapState(descriptor);
        long sum = 0;
        try (Stream<Key> keys = backend.getKeys(descriptor.getName(), VoidNamespace.INSTANCE)) {
            for (Iterator<Key> each = keys.iterator(); each.hasNext(); ) {
                select(each.next());
                for (int value : state.values()) {
                    sum += value;
                }
            }
        }
        return sum;
    }

    /** Returns what sets a timer for the selected key. */
    @SuppressWarnings("unchecked")
    LongConsumer timers(TimerCallback callback) {
        Triggerable<Key, VoidNamespace> target =
                new Triggerable<>() {
                    @Override
                    public void onEventTime(InternalTimer<Key, VoidNamespace> timer)
                            throws Exception {
                        callback.fire(timer.getKey(), timer.getTimestamp());
                    }

                    @Override
                    public void onProcessingTime(InternalTimer<Key, VoidNamespace> timer) {
                        throw new IllegalStateException("No processing-time timer is ever set.");
                    }
                };
        InternalTimerService<VoidNamespace> timers =
                ((InternalTimeServiceManager<Key>) timeService)
                        .getInternalTimerService(
                                "waiting",
                                backend.getKeySerializer(),
                                VoidNamespaceSerializer.INSTANCE,
                                target);
        return time -> timers.registerEventTimeTimer(VoidNamespace.INSTANCE, time);
    }

    void fireTimersUpTo(long time) throws Exception {
        timeService.advanceWatermark(new Watermark(time));
    }
}
