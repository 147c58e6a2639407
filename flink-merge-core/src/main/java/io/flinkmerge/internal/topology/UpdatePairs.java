package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;

import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Joins a {@code -U} with the {@code +U} that follows it, ahead of the shuffle. A {@code -U} that
 * something else follows goes on alone, and the merge keeps it open. If its {@code +U} does not
 * come either, a settlement is sent after it.
 */
final class UpdatePairs {

    /** With more open than this, the oldest one's {@code +U} would have come. */
    private static final int MAX_OPEN = 100_000;

    private final ChangeEvents events;
    private final LongSupplier clock;
    private final Consumer<StreamRecord<Event>> out;

    /** When each key's last {@code -U} came, the oldest first. */
    private final Map<Key, Open> open = new LinkedHashMap<>();

    private @Nullable StreamRecord<Event> held;
    private long heldAt;

    private record Open(long time, int count) {}

    UpdatePairs(CheckedSpec spec, LongSupplier clock, Consumer<StreamRecord<Event>> out) {
        this.clock = clock;
        this.events = new ChangeEvents(spec);
        this.out = out;
    }

    /** Whether {@link #settleUpTo} has anything left to do. */
    boolean isWaiting() {
        return held != null || !open.isEmpty();
    }

    void add(StreamRecord<Event> record) {
        Event event = record.getValue();
        boolean isNewRow = event.kind() == RowKind.UPDATE_AFTER;
        if (isNewRow && held != null && held.getValue().key().equals(event.key())) {
            record.replace(events.pair(held.getValue(), event));
            held = null;
            out.accept(record);
            return;
        }
        flush();
        if (event.kind() == RowKind.UPDATE_BEFORE) {
            // The record itself may be reused.
            held = record.copy(event);
            heldAt = clock.getAsLong();
            return;
        }
        if (isNewRow) {
            open.computeIfPresent(
                    event.key(),
                    (key, old) -> old.count() == 1 ? null : new Open(old.time(), old.count() - 1));
        }
        out.accept(record);
    }

    /** Sends the {@code -U} that is held, since a barrier or a watermark must not overtake it. */
    void flush() {
        StreamRecord<Event> alone = held;
        if (alone == null) {
            return;
        }
        held = null;
        Key key = alone.getValue().key();
        Open earlier = open.remove(key);
        open.put(key, new Open(heldAt, earlier == null ? 1 : earlier.count() + 1));
        out.accept(alone);
        if (open.size() > MAX_OPEN) {
            settle(open.keySet().iterator().next());
        }
    }

    /** Declares that the {@code -U} rows which came by this time have stayed alone. */
    void settleUpTo(long time) {
        if (heldAt <= time) {
            flush();
        }
        while (!open.isEmpty()) {
            Map.Entry<Key, Open> oldest = open.entrySet().iterator().next();
            if (oldest.getValue().time() > time) {
                return;
            }
            settle(oldest.getKey());
        }
    }

    private void settle(Key key) {
        open.remove(key);
        out.accept(new StreamRecord<>(events.settlement(key, Long.MAX_VALUE)));
    }
}
