package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongSupplier;

/**
 * Holds an encoder's word that a {@code -U} has stayed alone until the merge has caught up too. A
 * join sends the halves of an update through two subtasks, and the {@code +U} may be in a longer
 * queue. It needs no state, since each open {@code -U} also has a timer.
 */
final class Settlements {

    private record Held(Key key, long since) {}

    private final ChangeEvents events;
    private final LongSupplier clock;
    private final LongSupplier caughtUpTo;
    private final Queue<Held> held = new ArrayDeque<>();

    Settlements(CheckedSpec spec, LongSupplier clock, LongSupplier caughtUpTo) {
        this.events = new ChangeEvents(spec);
        this.clock = clock;
        this.caughtUpTo = caughtUpTo;
    }

    /** Holds the event if it is a settlement. */
    boolean takes(Event event) {
        return events.isSettlement(event) && held.add(new Held(event.key(), clock.getAsLong()));
    }

    /** The oldest one that no queued record can contradict; null if there is none. */
    @Nullable Event poll() {
        if (held.isEmpty() || held.element().since() > caughtUpTo.getAsLong()) {
            return null;
        }
        Held due = held.remove();
        return events.settlement(due.key(), due.since());
    }
}
