package io.flinkmerge.internal.output;

import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.store.HeapBudget;

import org.apache.flink.util.function.ThrowingConsumer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Changes that are held back on the heap, in the order in which they began. It is emptied before
 * every checkpoint, so it has no state.
 */
public final class HeldOutput {

    /** The heap that a held change takes beyond its rows. */
    private static final int ENTRY_OVERHEAD = 224;

    private final Map<Key, HeldChange> held = new LinkedHashMap<>();
    private final HeapBudget budget;
    private final ThrowingConsumer<HeldChange, IOException> receiver;
    private long watermark = Long.MIN_VALUE;

    public HeldOutput(HeapBudget budget, ThrowingConsumer<HeldChange, IOException> receiver) {
        this.budget = budget;
        this.receiver = receiver;
    }

    public @Nullable HeldChange get(Key key) {
        return held.isEmpty() ? null : held.get(key);
    }

    /** Takes a change that is new or has grown, and releases older ones if the heap is full. */
    public void hold(HeldChange change) throws IOException {
        if (change.size == 0) {
            change.watermark = watermark;
            held.put(change.key, change);
        }
        long size = ENTRY_OVERHEAD + size(change.before) + size(change.after);
        budget.add(size - change.size);
        change.size = size;
        while (budget.isExceeded()) {
            HeldChange oldest = oldest();
            if (oldest == null) {
                return;
            }
            release(oldest);
        }
    }

    public void release(HeldChange change) throws IOException {
        remove(change);
        receiver.accept(change);
    }

    /** Appends what is held for a key to its earlier change, so that both leave as one. */
    public void moveInto(HeldChange earlier) throws IOException {
        HeldChange later = get(earlier.key);
        if (later != null) {
            remove(later);
            earlier.append(later);
        }
    }

    /** Releases the oldest change if it is due by the given time, and says whether it was. */
    public boolean releaseOne(long time) throws IOException {
        HeldChange oldest = oldest();
        if (oldest == null || oldest.due() > time) {
            return false;
        }
        release(oldest);
        return true;
    }

    public long nextDue() {
        HeldChange oldest = oldest();
        return oldest == null ? Long.MAX_VALUE : oldest.due();
    }

    /** Takes a watermark, and returns the latest one that has no held change ahead of it. */
    public long pass(long next) {
        watermark = next;
        HeldChange oldest = oldest();
        return oldest == null ? next : oldest.watermark;
    }

    public @Nullable HeldChange oldest() {
        return held.isEmpty() ? null : held.values().iterator().next();
    }

    private void remove(HeldChange change) throws IOException {
        held.remove(change.key);
        budget.add(-change.size);
    }

    private static long size(byte @Nullable [] row) {
        return row == null ? 0 : row.length;
    }
}
