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
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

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

    private final Map<Key, PendingWrite> ready = new LinkedHashMap<>();

    /** Keys whose {@code -U} waits for its {@code +U}, the oldest first. */
    private final Map<Key, PendingWrite> retracted = new LinkedHashMap<>();

    private final PartialWriter writer;
    private final WritePlanner planner;
    private final RefusedWrites refused;
    private final ProcessingTimeService time;
    private final int batchSize;
    private final long batchDelay;
    private final boolean keepsEvents;
    private long bytes;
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
        add(new Step(event, result.outcome(), null), before, result);
    }

    /** As {@link #add}, for a change whose events are no longer known. */
    public void addRow(Key key, byte @Nullable [] before, byte @Nullable [] after)
            throws IOException {
        if (before != null || after != null) {
            FoldResult result = new FoldResult(FoldResult.Outcome.APPLIED, after, List.of());
            Event change = planner.describe(key, before, after);
            add(new Step(change, result.outcome(), result), before, result);
        }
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

    private void add(Step step, byte @Nullable [] before, FoldResult result) throws IOException {
        PendingWrite write = take(step.event().key(), before);
        planner.note(write, step.event(), result);
        if (write.steps.isEmpty() && write.isEmpty()) {
            return;
        }
        if (keepsEvents) {
            write.keep(step);
        }
        write.openRetractions = Math.max(0, write.openRetractions + step.opensRetractions());
        if (write.openRetractions > 0) {
            write.retractedAt = time.getCurrentProcessingTime();
            retracted.put(write.key, write);
        } else {
            ready.put(write.key, write);
        }
        bytes += write.size();
        if (bytes > MAX_BYTES) {
            // The -U that has just come must not reach the target as a delete.
            releaseRetractedUpTo(time.getCurrentProcessingTime() - RETRACTION_GRACE_MILLIS);
            writeReady();
        }
        setTimer();
    }

    /** Removes the key's pending write from the buffer, or starts one. */
    private PendingWrite take(Key key, byte @Nullable [] before) throws IOException {
        PendingWrite write = ready.remove(key);
        if (write == null && !retracted.isEmpty()) {
            write = retracted.remove(key);
        }
        if (write == null) {
            // Not before a new key comes, so that a batch job writes each key once.
            if (ready.size() >= batchSize) {
                writeReady();
            }
            return new PendingWrite(key, before);
        }
        bytes -= write.size();
        if (Arrays.equals(write.newest, before)) {
            return write;
        }
        // The row has expired or was read again, so state does not depend on this write.
        write.superseded = true;
        write(List.of(write));
        return new PendingWrite(key, before);
    }

    private void releaseRetractedUpTo(long retractedAt) {
        for (Iterator<PendingWrite> each = retracted.values().iterator(); each.hasNext(); ) {
            PendingWrite write = each.next();
            if (write.retractedAt > retractedAt) {
                return;
            }
            each.remove();
            ready.put(write.key, write);
        }
    }

    private void writeReady() throws IOException {
        List<PendingWrite> writes = new ArrayList<>(ready.values());
        ready.clear();
        writes.forEach(write -> bytes -= write.size());
        write(writes);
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
        if (!retracted.isEmpty()) {
            setTimer();
        }
    }
}
