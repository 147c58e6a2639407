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

import static java.util.Objects.requireNonNull;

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

    /** How long a {@code -U} waits for its {@code +U} before it is written as a delete. */
    private static final long RETRACTION_GRACE_MILLIS = 1000;

    private static final long MAX_BYTES = 16 << 20;

    private final PendingWrites ready = new PendingWrites();

    /** Keys whose change the merge holds back. Without an entry here it is written all the same. */
    private final PendingWrites held = new PendingWrites();

    /** Keys whose {@code -U} waits for its {@code +U}, the oldest first. */
    private final PendingWrites retracted = new PendingWrites();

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
            ProcessingTimeService time,
            ClassLoader classLoader,
            boolean resumed) {
        this.writer = target.open(classLoader);
        this.planner = new WritePlanner(spec, fold, resumed);
        this.refused = new RefusedWrites(spec, fold, planner, writer, merge, resumed);
        this.time = time;
        this.batchSize = target.batchSize();
        this.batchDelay = Math.max(target.batchDelay().toMillis(), spec.flushInterval().toMillis());
        this.keepsEvents = spec.errorPolicy() != ErrorPolicy.FAIL;
        fold.rejectWhere(new ValueCheck(spec, fold, writer)::problemOf);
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
        note(write, new Step(event, result.outcome(), null), result);
        enqueue(write);
    }

    /**
     * Takes an event whose change the merge holds back, and later gives to {@link #addRow}. As long
     * as the heap allows, the write is then the same as if it had not been held.
     */
    public void addHeld(Event event, byte @Nullable [] before, FoldResult result) {
        PendingWrite write = held.remove(event.key());
        if (write == null || !Arrays.equals(write.newest, before)) {
            write = new PendingWrite(event.key(), before);
        }
        note(write, new Step(event, result.outcome(), null), result);
        if (!write.isEmpty() && held.bytes() + write.size() <= MAX_BYTES) {
            held.put(write);
        }
    }

    /** Takes a change whose hold has ended, or that no event made. */
    public void addRow(Key key, byte @Nullable [] before, byte @Nullable [] after)
            throws IOException {
        PendingWrite write = held.remove(key);
        boolean changes = before != null || after != null;
        if (write != null) {
            if (changes && !Arrays.equals(before, write.base)) {
                write.startWith(changeWithoutEvents(key, before, write.base), before);
            }
            resume(write);
        } else if (changes) {
            write = take(key, before);
            Step step = changeWithoutEvents(key, before, after);
            note(write, step, requireNonNull(step.fixed()));
            enqueue(write);
        }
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
        releaseRetractedUpTo(Long.MAX_VALUE);
        writeReady();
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

    private void note(PendingWrite write, Step step, FoldResult result) {
        planner.note(write, step.event(), result);
        if (keepsEvents) {
            write.keep(step);
        }
        write.openRetractions = Math.max(0, write.openRetractions + step.opensRetractions());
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
        if (write.openRetractions > 0) {
            write.retractedAt = time.getCurrentProcessingTime();
            retracted.put(write);
        } else if (!write.isEmpty()) {
            ready.put(write);
        } else {
            return;
        }
        if (ready.bytes() > MAX_BYTES) {
            writeReady();
        }
        setTimer();
    }

    /** Removes the key's pending write from the buffer, or starts one. */
    private PendingWrite take(Key key, byte @Nullable [] before) throws IOException {
        PendingWrite write = ready.remove(key);
        write = write == null ? retracted.remove(key) : write;
        if (write != null && Arrays.equals(write.newest, before)) {
            return write;
        } else if (write != null) {
            // The row has expired or was read again, so state does not depend on this write.
            write.superseded = true;
            write(List.of(write));
        } else if (ready.size() >= batchSize) {
            // Not before a new key comes, so that a batch job writes each key once.
            writeReady();
        }
        return new PendingWrite(key, before);
    }

    private void releaseRetractedUpTo(long latest) {
        retracted.removeWhile(write -> write.retractedAt <= latest).forEach(ready::put);
    }

    private void writeReady() throws IOException {
        write(ready.removeWhile(write -> true));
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
                refused.recover(sent.get(refusal.index()), refusal.message());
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
        releaseRetractedUpTo(time.getCurrentProcessingTime() - RETRACTION_GRACE_MILLIS);
        writeReady();
        if (retracted.size() > 0) {
            setTimer();
        }
    }
}
