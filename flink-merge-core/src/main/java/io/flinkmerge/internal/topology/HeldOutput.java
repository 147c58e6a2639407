package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.processor.RowUpdater;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;

import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Holds changes back: all of them until the flush interval is over, and a retraction until its
 * update comes or a second has passed. It is emptied before every checkpoint, so it has no state.
 */
final class HeldOutput<T> {

    /** How often retractions are looked at when there is no flush interval. */
    private static final long RETRACTION_TICK_MILLIS = 100;

    /** The heap that a held change takes beyond its cells. */
    private static final int ENTRY_OVERHEAD = 224;

    private static final class Held {

        @Nullable Cell emitted;
        @Nullable Cell newest;
        long timestamp;
        int openRetractions;
        long retractedAt;

        Held(@Nullable Cell emitted) {
            this.emitted = emitted;
            this.newest = emitted;
        }

        long size() {
            return ENTRY_OVERHEAD + size(emitted) + size(newest);
        }

        static long size(@Nullable Cell row) {
            return row == null ? 0 : row.bytes().length;
        }
    }

    private final Map<Key, Held> held = new LinkedHashMap<>();
    private final OperatorOutput<T> output;
    private final HeapBudget budget;
    private final ProcessingTimeService time;
    private final long flushInterval;
    private boolean tickScheduled;
    private long heldWatermark = Long.MIN_VALUE;

    HeldOutput(
            CheckedSpec spec,
            OperatorOutput<T> output,
            HeapBudget budget,
            ProcessingTimeService time) {
        this.output = output;
        this.budget = budget;
        this.time = time;
        this.flushInterval = spec.flushInterval().toMillis();
    }

    void emit(Event event, RowUpdater.Update update, long timestamp) throws IOException {
        boolean retracts = event.kind() == RowKind.UPDATE_BEFORE;
        Held change = held.isEmpty() ? null : held.get(event.key());
        if (change == null) {
            if (flushInterval == 0 && !retracts) {
                output.emit(update.shownBefore(), update.shownAfter(), timestamp);
                return;
            }
            if (!update.changesOutput()) {
                return;
            }
            change = hold(event.key(), update.shownBefore());
        }
        if (update.changesOutput()) {
            long sizeBefore = change.size();
            change.newest = update.shownAfter();
            change.timestamp = timestamp;
            if (change.emitted == null && change.newest == null && output.changelog().restates()) {
                // An earlier attempt may have written the row that came and went.
                change.emitted = update.shownBefore();
            }
            budget.add(change.size() - sizeBefore);
        }
        if (retracts) {
            change.openRetractions++;
            change.retractedAt = time.getCurrentProcessingTime();
        } else if (event.kind() == RowKind.UPDATE_AFTER && change.openRetractions > 0) {
            change.openRetractions--;
        }
        if (flushInterval == 0 && change.openRetractions == 0) {
            held.remove(event.key());
            release(change);
        } else if (budget.isExceeded()) {
            // A retraction that has just come must not reach the target as a delete.
            Held current = change;
            releaseIf(other -> other != current || other.openRetractions == 0);
        }
    }

    /** Passes a watermark on, behind the rows that it released. */
    void emitWatermark(long watermark) {
        heldWatermark = watermark;
        if (held.isEmpty()) {
            output.emitWatermark(watermark);
        }
    }

    void flush() throws IOException {
        releaseIf(change -> true);
    }

    private Held hold(Key key, @Nullable Cell emitted) throws IOException {
        Held change = new Held(emitted);
        held.put(key, change);
        budget.add(change.size());
        scheduleTick();
        return change;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void scheduleTick() {
        if (!tickScheduled) {
            tickScheduled = true;
            long delay = flushInterval > 0 ? flushInterval : RETRACTION_TICK_MILLIS;
            time.registerTimer(time.getCurrentProcessingTime() + delay, due -> tick());
        }
    }

    private void tick() throws IOException {
        tickScheduled = false;
        long overdue = time.getCurrentProcessingTime() - RowUpdater.RETRACTION_GRACE_MILLIS;
        releaseIf(change -> change.openRetractions == 0 || change.retractedAt <= overdue);
        if (!held.isEmpty()) {
            scheduleTick();
        }
    }

    private void releaseIf(Predicate<Held> due) throws IOException {
        for (Iterator<Held> each = held.values().iterator(); each.hasNext(); ) {
            Held change = each.next();
            if (due.test(change)) {
                each.remove();
                release(change);
            }
        }
        output.emitWatermark(heldWatermark);
    }

    private void release(Held change) throws IOException {
        budget.add(-change.size());
        output.emit(change.emitted, change.newest, change.timestamp);
    }
}
