package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.flink.BatchOrder;
import io.flinkmerge.internal.flink.Driver;
import io.flinkmerge.internal.flink.Subtask;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.fold.KeyText;
import io.flinkmerge.internal.fold.Problem;
import io.flinkmerge.internal.loading.PreloadGate;
import io.flinkmerge.internal.loading.ReloadEvents;
import io.flinkmerge.internal.loading.RestartGuard;
import io.flinkmerge.internal.output.HeldChange;
import io.flinkmerge.internal.processor.Expiry;
import io.flinkmerge.internal.processor.KeyProcessor;
import io.flinkmerge.internal.processor.ProcessorContext;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.store.RowHandle;
import io.flinkmerge.internal.store.StateHandle;
import io.flinkmerge.internal.waiting.TieOrder;
import io.flinkmerge.mode.BatchDuplicates;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.metrics.Counter;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.PriorityQueue;
import java.util.Queue;

import static java.util.Objects.requireNonNull;

/**
 * Runs the processor in batch mode. Flink sorts the input by key and then by the timestamps of
 * {@link BatchOrder}, so a key's records come together, its row from the target first. One row is
 * in memory at a time, and its change is held until its key ends.
 */
final class BatchDriver implements Driver, ProcessorContext {

    private final CheckedSpec spec;
    private final Subtask<?> subtask;
    private final KeyProcessor processor;
    private final RestartGuard guard;
    private final ReloadEvents reloads;
    private final TieOrder tieOrder;
    private final KeyText keyText;
    private final Counter rowsPreloaded;
    private final boolean writesColumns;
    private final boolean keepsLast;
    private final boolean actsOnUnmatchedRows;

    /** Events of one time, which the sort leaves in any order. */
    private final List<Event> ties = new ArrayList<>();

    private final Queue<Long> timers = new PriorityQueue<>();
    private @Nullable Key key;
    private @Nullable Event preloaded;
    private @Nullable Event last;
    private @Nullable RowHandle row;
    private @Nullable HeldChange change;
    private boolean matched;
    private boolean acted;

    <T> BatchDriver(MergePlan<T> plan, Subtask<T> subtask) throws Exception {
        this.spec = plan.spec;
        this.subtask = subtask;
        this.processor = plan.openProcessor(subtask, Expiry.NEVER, false, this, this::replace);
        this.writesColumns = plan.partial != null;
        this.guard = plan.restartGuard(subtask.context(), OptionalLong.empty());
        this.reloads =
                new ReloadEvents(spec, processor, subtask.context().getUserCodeClassLoader());
        this.tieOrder = new TieOrder(spec);
        this.keyText = new KeyText(spec);
        this.rowsPreloaded = Reports.metricGroup(subtask.context()).counter("rowsPreloaded");
        this.keepsLast = spec.batchDuplicates() == BatchDuplicates.KEEP_LAST;
        this.actsOnUnmatchedRows = spec.actsOnUnmatchedRows();
    }

    @Override
    public void onPreloadedRow(Event record) throws IOException {
        moveTo(record.key());
        preloaded = record;
        rowsPreloaded.inc();
    }

    @Override
    public void onEvent(Event event, long timestamp) throws IOException {
        moveTo(event.key());
        if (BatchOrder.isLoadedRow(timestamp)) {
            preloaded = event;
        } else if (spec.ordering() != Ordering.WATERMARK) {
            accept(event);
        } else {
            if (!ties.isEmpty() && ties.get(0).time() != event.time()) {
                acceptTies();
            }
            ties.add(event);
        }
    }

    @Override
    public void onAllInputEnded() throws IOException {
        finishKey();
        processor.finish();
        PreloadGate.warnOfReplays(spec, rowsPreloaded.getCount());
        subtask.emitWatermark(Long.MAX_VALUE);
    }

    @Override
    public void close() {
        processor.close();
    }

    @Override
    public long now() {
        return subtask.time().getCurrentProcessingTime();
    }

    @Override
    public void setTimer(Key current, long time) {
        timers.add(time);
    }

    @Override
    public long caughtUpTo() {
        return Long.MAX_VALUE;
    }

    @Override
    public boolean holdsBack(Key current) {
        // A partial output gathers a key's events itself.
        return !writesColumns;
    }

    @Override
    public @Nullable HeldChange held(RowHandle current) {
        return change;
    }

    @Override
    public void hold(HeldChange grown) {
        change = grown;
    }

    private void release(HeldChange held) throws IOException {
        change = null;
        processor.emit(held);
    }

    private void replace(Key refused, @Nullable StoredRow stored) throws IOException {
        if (refused.equals(key)) {
            row().set(stored);
        }
    }

    private void moveTo(Key next) throws IOException {
        if (!next.equals(key)) {
            guard.beforeEarlyWrite();
            finishKey();
            key = next;
        }
    }

    private void acceptTies() throws IOException {
        ties.sort(Comparator.comparingLong(Event::sequence));
        for (Event event : tieOrder.sorted(ties)) {
            accept(event);
        }
        ties.clear();
    }

    private void accept(Event event) throws IOException {
        // Events that lack a key are no duplicates of each other, and each must be reported.
        if (!keepsLast || !event.key().isWhole()) {
            apply(event);
            return;
        }
        if (last != null) {
            processor.skip(last, "is replaced by a later event");
        }
        last = event;
    }

    private void apply(Event event) throws IOException {
        if (spec.isStatement()) {
            // A statement judges every source row against the target as it was.
            row = null;
        }
        if (reloads.asksForReload(event)) {
            reloads.readBack(row());
            if (reloads.endsWithReload(event)) {
                return;
            }
        }
        FoldResult result = processor.process(row(), event, Tasks.NO_TIMESTAMP);
        matched |= result.outcome() != Outcome.UNMATCHED;
        checkStatement(result);
    }

    private void checkStatement(FoldResult result) {
        if (!spec.isStatement()) {
            return;
        }
        if (result.outcome().isAccepted() && acted) {
            throw failure(
                    "it would change the row more than once. Make the source hold each key once");
        }
        acted |= result.outcome().isAccepted();
        for (Problem problem : result.problems()) {
            if (problem.reason() == RejectReason.INCOMPLETE_ROW
                    || (result.outcome() == Outcome.REJECTED
                            && problem.reason() != RejectReason.STALE)) {
                throw failure(problem.reason() + ", " + problem.detail());
            }
        }
    }

    private FlinkRuntimeException failure(String why) {
        return new FlinkRuntimeException(
                "MERGE failed at key " + keyText.of(requireNonNull(key)) + ": " + why + ".");
    }

    /** Most preloaded rows meet no event, so a row is only built when one needs it. */
    private RowHandle row() {
        if (row == null) {
            StoredRow initial = preloaded == null ? null : processor.initialRow(preloaded);
            row = new StateHandle(requireNonNull(key), initial, ignored -> {});
        }
        return row;
    }

    private void finishKey() throws IOException {
        if (!ties.isEmpty()) {
            acceptTies();
        }
        if (last != null) {
            apply(last);
        }
        if (actsOnUnmatchedRows && !matched && preloaded != null && row().get() != null) {
            checkStatement(processor.processUnmatched(row(), preloaded));
        }
        while (!timers.isEmpty()) {
            processor.onTimer(row(), timers.remove());
        }
        if (change != null) {
            release(change);
        }
        preloaded = null;
        last = null;
        row = null;
        matched = false;
        acted = false;
    }
}
