package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Key;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.runtime.state.VoidNamespace;
import org.apache.flink.runtime.state.VoidNamespaceSerializer;
import org.apache.flink.streaming.api.operators.InternalTimeServiceManager;
import org.apache.flink.streaming.api.operators.InternalTimer;
import org.apache.flink.streaming.api.operators.InternalTimerServiceImpl;
import org.apache.flink.streaming.api.operators.Triggerable;

import org.jspecify.annotations.Nullable;

/**
 * Keys in the order of a time, in checkpointed state. It is one of Flink's timer services, but its
 * owner takes the entries out one at a time, so that a backlog need not be worked off at once.
 */
public final class KeyQueue {

    /** A key and its time. The queue holds no entry twice. */
    public record Entry(Key key, long time) {}

    private final KeyedBackend backend;
    private final InternalTimerServiceImpl<Key, VoidNamespace> timers;
    private @Nullable Entry taken;

    @SuppressWarnings("unchecked")
    KeyQueue(
            String name,
            KeyedBackend backend,
            InternalTimeServiceManager<?> manager,
            TypeSerializer<Key> keySerializer) {
        this.backend = backend;
        this.timers =
                (InternalTimerServiceImpl<Key, VoidNamespace>)
                        ((InternalTimeServiceManager<Key>) manager)
                                .getInternalTimerService(
                                        name,
                                        keySerializer,
                                        VoidNamespaceSerializer.INSTANCE,
                                        new Taker());
    }

    public void add(Key key, long time) {
        backend.select(key);
        timers.registerEventTimeTimer(VoidNamespace.INSTANCE, time);
    }

    /** Removes the earliest entry, unless its time is after the given one. */
    public @Nullable Entry poll(long upTo) throws Exception {
        taken = null;
        timers.tryAdvanceWatermark(upTo, () -> true);
        return taken;
    }

    private final class Taker implements Triggerable<Key, VoidNamespace> {

        @Override
        public void onEventTime(InternalTimer<Key, VoidNamespace> timer) {
            taken = new Entry(timer.getKey(), timer.getTimestamp());
        }

        @Override
        public void onProcessingTime(InternalTimer<Key, VoidNamespace> timer) {
            throw new IllegalStateException("No processing-time timer is ever set.");
        }
    }
}
