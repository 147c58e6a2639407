package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.partial.PartialWriter.Refusal;
import io.flinkmerge.internal.partial.PendingWrite.Step;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.mode.ErrorPolicy;

import org.apache.flink.api.common.operators.ProcessingTimeService;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The output of a merge with a {@link PartialTarget}. It gathers each key's changes and writes them
 * in batches, from the task's thread. It is emptied before every checkpoint, so it has no state.
 */
public final class PartialOutput implements AutoCloseable {

    /** What a refused write needs from the merge. */
    public interface Merge {

        /** Replaces a key's stored row; null removes it. */
        void store(Key key, byte @Nullable [] row) throws IOException;

        /** Counts and reports an event as the result says, in place of how it was counted. */
        void recount(Event event, FoldResult.Outcome counted, FoldResult result);
    }

    private static final long MAX_BYTES = 16 << 20;

    private final PendingWrites ready = new PendingWrites();

    /** Keys whose change the merge holds back. Without an entry here it is written all the same. */
    private final PendingWrites held = new PendingWrites();

    private final HeldEvents heldEvents;
    private final PartialWriter writer;
    private final WritePlanner planner;
    private final RefusedWrites refused;
    private final ProcessingTimeService time;
    private final int batchSize;
    private final long batchDelay;
    private final boolean keepsEvents;
    private boolean timerSet;

    /**
     * Opens the output of a subtask, and has the fold reject what the target is sure to refuse.
     *
     * @param resumed whether an earlier attempt may have written beyond the state of this one
     */
    public PartialOutput(
            CheckedSpec spec,
            PartialTarget target,
            Fold fold,
            Merge merge,
            HeldEvents heldEvents,
            ProcessingTimeService time,
            ClassLoader classLoader,
            boolean resumed) {
        this.heldEvents = heldEvents;
        this.writer = target.open(classLoader);
        this.planner = new WritePlanner(spec, fold, resumed);
        ValueCheck check = new ValueCheck(spec, fold, writer);
        this.refused = new RefusedWrites(spec, fold, planner, writer, check, merge, resumed);
        this.time = time;
        this.batchSize = target.batchSize();
        this.batchDelay = Math.max(target.batchDelay().toMillis(), spec.flushInterval().toMillis());
        this.keepsEvents = spec.errorPolicy() != ErrorPolicy.FAIL;
        fold.rejectWhere(check::problemOf);
    }

    /**
     * Takes every event, whatever its outcome, once its result is stored and counted. This may
     * write a batch, and so {@linkplain Merge#store replace the row} of any key.
     *
     * @param before the stored row that the event was folded into
     */
    public void add(Event event, byte @Nullable [] before, FoldResult result) throws IOException {
        resume(held.remove(event.key()));
        PendingWrite write = take(event.key(), before);
        note(write, event, result);
        enqueue(write);
    }

    /**
     * Takes an event whose change the merge holds back, and later gives to {@link #addRow}. As long
     * as the heap allows, the write is then the same as if it had not been held.
     */
    public void addHeld(Event event, byte @Nullable [] before, FoldResult result)
            throws IOException {
        PendingWrite write = held.remove(event.key());
        if (write == null || !Arrays.equals(write.newest, before)) {
            write = new PendingWrite(event.key(), before);
        }
        note(write, event, result);
        if (held.bytes() + write.size() > MAX_BYTES) {
            heldEvents.clear(write.key);
        } else if (!write.isEmpty()) {
            held.put(write);
            if (keepsEvents) {
                heldEvents.add(event, before, result);
            }
        }
    }

    /**
     * Takes a change whose hold has ended, or that no event made.
     *
     * @param removed whether the row was deleted on the way
     */
    public void addRow(Key key, byte @Nullable [] before, byte @Nullable [] after, boolean removed)
            throws IOException {
        PendingWrite write = held.remove(key);
        if (write == null || !planner.sameOutput(write.newest, after)) {
            write = new PendingWrite(key, after);
        }
        boolean lostItsDelete = removed && before != null && write.deletedBy == null;
        if (lostItsDelete || !Arrays.equals(before, write.base)) {
            addEarlierEvents(write, before, lostItsDelete);
        }
        heldEvents.clear(key);
        resume(write);
    }

    /**
     * Undoes what an earlier attempt may have written beyond a restored row. Only then may state
     * forget the row, and read it from the target again.
     */
    public void rewrite(Key key, byte[] row) throws IOException {
        PendingWrite write = take(key, row);
        write.keep(changeWithoutEvents(key, row, row));
        planner.doubtAll(write);
        enqueue(write);
    }

    /** Writes everything. For the time before a checkpoint's barrier. */
    public void flush() throws IOException {
        write(ready.removeAll());
    }

    /** Writes everything, at the end of all input. */
    public void finish() throws IOException {
        flush();
        writer.finish();
    }

    @Override
    public void close() {
        writer.close();
    }

    private Step changeWithoutEvents(Key key, byte @Nullable [] before, byte @Nullable [] after) {
        FoldResult result = new FoldResult(FoldResult.Outcome.APPLIED, after, List.of());
        return new Step(planner.describe(key, before, after), result.outcome(), result);
    }

    /** A write lacks its first events if a restore or the heap's limit came between. */
    private void addEarlierEvents(PendingWrite write, byte @Nullable [] before, boolean deleted)
            throws IOException {
        List<Step> stored = heldEvents.between(write.key, before, write.newest);
        if (!stored.isEmpty()) {
            write.replaceSteps(stored, before);
        } else {
            if (deleted) {
                startAt(null, write);
            }
            startAt(before, write);
        }
        if (deleted) {
            write.deletedBy = before;
        }
    }

    private void startAt(byte @Nullable [] row, PendingWrite write) {
        if (!Arrays.equals(row, write.base)) {
            write.startWith(changeWithoutEvents(write.key, row, write.base), row);
        }
    }

    private void note(PendingWrite write, Event event, FoldResult result) {
        planner.note(write, event, result);
        if (keepsEvents) {
            write.keep(new Step(event, result.outcome(), null));
        }
    }

    private void resume(@Nullable PendingWrite write) throws IOException {
        if (write != null) {
            PendingWrite earlier = take(write.key, write.base);
            earlier.superseded = true;
            write(List.of(earlier));
            enqueue(write);
        }
    }

    private void enqueue(PendingWrite write) throws IOException {
        if (write.isEmpty()) {
            return;
        }
        ready.put(write);
        if (ready.bytes() > MAX_BYTES) {
            flush();
        }
        setTimer();
    }

    /** Removes the key's pending write from the buffer, or starts one. */
    private PendingWrite take(Key key, byte @Nullable [] before) throws IOException {
        PendingWrite write = ready.remove(key);
        if (write != null && Arrays.equals(write.newest, before)) {
            return write;
        } else if (write != null) {
            // The row has expired or was read again, so state does not depend on this write.
            write.superseded = true;
            write(List.of(write));
        } else if (ready.size() >= batchSize) {
            // Not before a new key comes, so that a batch job writes each key once.
            flush();
        }
        return new PendingWrite(key, before);
    }

    private void write(List<PendingWrite> writes) throws IOException {
        List<PendingWrite> sent = new ArrayList<>();
        List<RowWrite> batch = new ArrayList<>();
        for (PendingWrite write : writes) {
            RowWrite planned = planner.plan(write);
            if (planned != null) {
                sent.add(write);
                batch.add(planned);
            }
        }
        if (!batch.isEmpty()) {
            for (Refusal refusal : writer.write(batch)) {
                int index = refusal.index();
                refused.recover(sent.get(index), batch.get(index).row(), refusal.message());
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void setTimer() {
        if (!timerSet && batchDelay > 0) {
            timerSet = true;
            time.registerTimer(time.getCurrentProcessingTime() + batchDelay, due -> onTimer());
        }
    }

    private void onTimer() throws IOException {
        timerSet = false;
        flush();
    }
}
