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
import io.flinkmerge.internal.row.RowLayout;

import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/**
 * Makes one event of a retraction and the row that follows it. A retraction that something else
 * follows goes on alone, and stays open in its key's row. A settlement is sent after it when it is
 * {@linkplain RetractionWait final}.
 */
public final class Retractions implements Stage, Receiver {

    private final ChangeEvents events;
    private final RetractionWait wait;

    private final Receiver next;
    private final long drainMillis;
    private final Map<RowKind, KeyQueue> open = new EnumMap<>(RowKind.class);
    private @Nullable Event last;
    private long lastTimestamp;
    private long lastAt;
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
        this.next = next;
        open.put(RowKind.UPDATE_BEFORE, backend.queue("timers"));
        open.put(RowKind.DELETE, backend.queue("open-deletes"));
    }

    @Override
    public void accept(Event event, long timestamp) throws Exception {
        if (last != null) {
            Event pair = events.pair(last, event);
            if (pair != null) {
                last = null;
                next.accept(pair, timestamp);
                return;
            }
            openLast();
        }
        if (events.isRetraction(event)) {
            last = event;
            lastTimestamp = timestamp;
            lastAt = wait.now();
        } else {
            next.accept(event, timestamp);
        }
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
        openLast();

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

    private void openLast() throws Exception {
        Event alone = last;
        if (alone != null) {
            last = null;
            requireNonNull(open.get(alone.kind())).add(alone.key(), lastAt);
            next.accept(events.openedAt(alone, lastAt), lastTimestamp);
        }
    }

    private boolean settleOne() throws Exception {
        if (last != null && lastAt <= wait.finalUpTo(last.kind())) {
            openLast();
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
