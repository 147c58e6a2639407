package io.flinkmerge.internal.inbox;

import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.pipeline.Receiver;
import io.flinkmerge.internal.pipeline.Stage;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.store.HeapBudget;
import io.flinkmerge.internal.store.RowStore;

import org.apache.flink.api.common.operators.ProcessingTimeService;

import java.util.ArrayList;
import java.util.List;

/**
 * Passes events on one by one, unless they come fast. Then it gathers a few at a time, so that the
 * CPU fetches their rows from memory together. If they also keep missing the row cache it gathers
 * many, and passes them on in the backend's key order, in which RocksDB finds rows faster than at
 * random. The events of a key keep their order.
 *
 * <p>It is emptied before every watermark and checkpoint, so it has no state.
 */
public final class EventBatcher implements Stage, Receiver {

    /** The rates are judged on no fewer than these. */
    public static final int EVENTS_PER_SAMPLE = 250;

    private static final int BUSY_EVENTS_PER_MILLI = 100;
    private static final int BUSY_MISSES_PER_MILLI = 10;

    /** Sorting pays once this part of the events miss the cache. */
    private static final int BUSY_MISS_SHARE = 8;

    /** A batch takes at most this part of the heap budget. */
    private static final int BUDGET_SHARE = 8;

    /** The heap that a gathered event takes beyond its key and cells. */
    private static final int ENTRY_OVERHEAD = 160;

    private static final int KEYS_PER_PREFETCH = 32;

    /** How many events are gathered at most, and for how long it goes on. */
    private enum Mode {
        SINGLE(1, 0),
        FEW(KEYS_PER_PREFETCH, 10),
        /** A checkpoint may have to wait for this many to be applied. */
        SORTED(32_768, 50);

        private final int events;
        private final long millis;

        Mode(int events, long millis) {
            this.events = events;
            this.millis = millis;
        }
    }

    private record Entry(Event event, long timestamp) {}

    private final List<Entry> batch = new ArrayList<>();
    private final RowStore rows;
    private final KeyedBackend backend;
    private final HeapBudget budget;
    private final InputWatermarks watermarks;
    private final ProcessingTimeService time;
    private final Receiver receiver;
    private Mode mode = Mode.SINGLE;
    private long passed = Long.MIN_VALUE;
    private boolean ended;
    private long batchBytes;
    private long sampledAt;
    private long sampledMisses;
    private long eventsSinceSample;

    public EventBatcher(
            RowStore rows,
            KeyedBackend backend,
            HeapBudget budget,
            InputWatermarks watermarks,
            ProcessingTimeService time,
            Receiver receiver) {
        this.rows = rows;
        this.backend = backend;
        this.budget = budget;
        this.watermarks = watermarks;
        this.time = time;
        this.receiver = receiver;
        this.sampledAt = time.getCurrentProcessingTime();
    }

    @Override
    public void accept(Event event, long timestamp) throws Exception {
        eventsSinceSample++;
        if (mode != Mode.SINGLE) {
            gather(event, timestamp);
            return;
        }
        receiver.accept(event, timestamp);
        if (eventsSinceSample % EVENTS_PER_SAMPLE == 0) {
            gatherIfBusy();
        }
    }

    @Override
    public void drain() throws Exception {
        flush();
        mode = Mode.SINGLE;
    }

    /** Later stages still work their backlogs off, and no drain follows that. */
    @Override
    public void endInput() throws Exception {
        ended = true;
        drain();
    }

    /** Neither a watermark nor idleness waits for the batch's time to be up. */
    @Override
    public long pass(long watermark) throws Exception {
        if (watermark > passed || watermarks.isIdle()) {
            passed = watermark;
            drain();
        }
        return watermark;
    }

    private void gather(Event event, long timestamp) throws Exception {
        batch.add(new Entry(event, timestamp));
        long size = ENTRY_OVERHEAD + (long) event.key().bytes().length + event.cells().length;
        batchBytes += size;
        budget.add(size);
        if (batch.size() == mode.events || batchBytes >= budget.total() / BUDGET_SHARE) {
            flush();
        }
    }

    private void flush() throws Exception {
        List<Entry> entries =
                mode == Mode.SORTED ? backend.inKeyOrder(batch, each -> each.event.key()) : batch;
        for (int from = 0; from < entries.size(); from += KEYS_PER_PREFETCH) {
            Key[] keys = new Key[Math.min(KEYS_PER_PREFETCH, entries.size() - from)];
            for (int i = 0; i < keys.length; i++) {
                keys[i] = entries.get(from + i).event.key();
            }
            rows.prefetch(keys);
            for (int i = from; i < from + keys.length; i++) {
                receiver.accept(entries.get(i).event, entries.get(i).timestamp);
            }
        }
        batch.clear();
        budget.add(-batchBytes);
        batchBytes = 0;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void gatherIfBusy() {
        long now = time.getCurrentProcessingTime();
        if (ended || now == sampledAt) {
            return;
        }
        long millis = now - sampledAt;
        long misses = backend.keepsObjects() ? 0 : rows.misses() - sampledMisses;
        if (misses > eventsSinceSample / BUSY_MISS_SHARE
                && misses >= millis * BUSY_MISSES_PER_MILLI) {
            mode = Mode.SORTED;
        } else if (eventsSinceSample >= millis * BUSY_EVENTS_PER_MILLI) {
            mode = Mode.FEW;
        }
        eventsSinceSample = 0;
        sampledAt = now;
        sampledMisses = rows.misses();
        if (mode != Mode.SINGLE) {
            // A timer that outlives its mode only ends the next one early.
            time.registerTimer(now + mode.millis, due -> drain());
        }
    }
}
