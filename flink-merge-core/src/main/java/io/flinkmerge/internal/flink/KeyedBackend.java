package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Key;

import org.apache.flink.api.common.TaskInfo;
import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.typeutils.runtime.RowSerializer;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyedStateBackend;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManager;
import org.apache.flink.types.Row;
import org.apache.flink.util.function.ThrowingConsumer;

import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** The operator's keyed state, reachable for any key at any time. */
public final class KeyedBackend {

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

    /** Whether state lives on the heap as objects, where a cache would gain nothing. */
    public boolean keepsObjects() {
        return !backend.isSafeToReuseKVState();
    }

    /** The place of the key's group among those of this subtask. */
    public int groupOf(Key key) {
        return KeyGroupRangeAssignment.assignToKeyGroup(key, maxParallelism)
                - range.getStartKeyGroup();
    }

    /**
     * Sorts keys as RocksDB does: by key group, and then by the hash that their bytes start with.
     */
    public long orderOf(Key key) {
        return ((long) groupOf(key) << Integer.SIZE) | Integer.toUnsignedLong(key.hashCode());
    }

    /**
     * For each key group of this subtask, a fixed key that no row has. State under it belongs to
     * the group as a whole, and so follows the group's rows when the job is rescaled.
     */
    public List<Key> groupKeys() {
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
}
