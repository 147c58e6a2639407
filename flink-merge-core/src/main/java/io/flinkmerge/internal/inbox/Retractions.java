package io.flinkmerge.internal.inbox;

import io.flinkmerge.internal.flink.KeyQueue;
import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.pipeline.Pacer;
import io.flinkmerge.internal.pipeline.Receiver;
import io.flinkmerge.internal.pipeline.Stage;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;

import org.apache.flink.types.RowKind;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/**
 * Makes one event of a retraction and the next row of its key, if that comes soon. Otherwise the
 * retraction goes on alone, and stays open in its key's row. A settlement is sent after it when it
 * is {@linkplain RetractionWait final}.
 */
public final class Retractions implements Stage, Receiver {

    /** The heap for retractions that wait. Several do, since Flink reads its inputs in turn. */
    private static final int MAX_HELD_BYTES = 256 << 10;

    private static final int ENTRY_OVERHEAD = 200;

    /** A retraction, the timestamp of its record, and when it came. */
    private record Held(Event event, long timestamp, long since) {
        long size() {
            return ENTRY_OVERHEAD + (long) event.cells().length;
        }
    }

    private final ChangeEvents events;
    private final RetractionWait wait;

    private final Receiver next;
    private final long drainMillis;
    private final long maxHeldBytes;
    private final Map<RowKind, KeyQueue> open = new EnumMap<>(RowKind.class);
    private final Map<Key, Held> held = new LinkedHashMap<>();

    private long heldBytes;
    private long passed = Long.MIN_VALUE;
    private boolean ended;

    /**
     * Opens the stage.
     *
     * @param drainMillis for how long settlements may hold up a barrier
     */
    public Retractions(
            RowLayout layout,
            KeyedBackend backend,
            RetractionWait wait,
            long drainMillis,
            Receiver next) {
        this.events = layout.changeEvents();
        this.wait = wait;

        this.drainMillis = drainMillis;
        // A ledger must meet offsets in their order.
        this.maxHeldBytes = layout.spec().sourcePosition().isEmpty() ? MAX_HELD_BYTES : 0;
        this.next = next;
        open.put(RowKind.UPDATE_BEFORE, backend.queue("timers"));
        open.put(RowKind.DELETE, backend.queue("open-deletes"));
    }

    @Override
    public void accept(Event event, long timestamp) throws Exception {
        Held first = held.isEmpty() ? null : held.get(event.key());
        if (first != null) {
            Event pair = events.pair(first.event(), event);
            if (pair != null) {
                remove(first);
                next.accept(pair, timestamp);
                return;
            }
            sendAlone(first);
        }
        while (heldBytes > maxHeldBytes) {
            sendAlone(oldest());
        }
        if (!events.isRetraction(event)) {
            next.accept(event, timestamp);
            return;
        }

        Held retraction = new Held(event, timestamp, wait.now());
        held.put(event.key(), retraction);
        heldBytes += retraction.size();
    }

    @Override
    public List<Pacer.Backlog> backlogs() {
        return List.of(this::settleOne);
    }

    /** The last watermark comes ahead of the end of input, which may still settle retractions. */
    @Override
    public long pass(long watermark) {
        if (watermark != Long.MAX_VALUE || ended) {
            passed = watermark;
        }
        return passed;
    }

    @Override
    public void drain() throws Exception {
        while (!held.isEmpty()) {
            sendAlone(oldest());
        }
        long deadline = wait.now() + drainMillis;
        for (boolean more = true; more; ) {
            more = settleOne() && wait.now() < deadline;
        }
        ended = wait.hasInputEnded();
    }

    @Override
    public void endInput() {
        wait.endInput();
    }

    private Held oldest() {
        return held.values().iterator().next();
    }

    private void remove(Held retraction) {
        held.remove(retraction.event().key());
        heldBytes -= retraction.size();
    }

    private void sendAlone(Held retraction) throws Exception {
        Event alone = retraction.event();
        remove(retraction);
        requireNonNull(open.get(alone.kind())).add(alone.key(), retraction.since());
        next.accept(events.openedAt(alone, retraction.since()), retraction.timestamp());
    }

    private boolean settleOne() throws Exception {
        while (!held.isEmpty() && oldest().since() <= wait.finalUpTo(oldest().event().kind())) {
            sendAlone(oldest());
        }
        for (Map.Entry<RowKind, KeyQueue> queue : open.entrySet()) {
            long upTo = wait.finalUpTo(queue.getKey());
            KeyQueue.Entry due = upTo == Long.MIN_VALUE ? null : queue.getValue().poll(upTo);
            if (due != null) {
                InputRow note =
                        InputRow.of(InputRow.Role.SETTLE)
                                .withNumber(due.time())
                                .with(InputRow.Flag.DELETED, queue.getKey() == RowKind.DELETE);
                next.accept(events.settlement(due.key(), note), Tasks.NO_TIMESTAMP);
                return true;
            }
        }
        return false;
    }
}
