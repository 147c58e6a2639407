package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.fold.KeyText;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.fold.Problem;
import io.flinkmerge.internal.processor.RowUpdater;
import io.flinkmerge.internal.processor.TieOrder;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.mode.BatchDuplicates;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.metrics.Counter;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * The merge in batch mode. Flink sorts the input by key and then by the timestamps that {@link
 * EncodeOperator} sets, so a key's records come together, its preloaded row first. One row is in
 * memory at a time, and it is emitted once.
 */
final class BatchMergeOperator<T> extends MergeOperator<T> {

    private static final long serialVersionUID = 1L;

    private final OutputRows view;
    private final TieOrder tieOrder;
    private final KeyText keyText;
    private final Counter rowsPreloaded;
    private final boolean keepsLast;
    private final boolean actsOnUnmatchedRows;

    /** Events of one time, which the sort leaves in any order. */
    private final List<Event> ties = new ArrayList<>();

    private Fold fold;
    private @Nullable Key key;
    private @Nullable Event preloaded;
    private @Nullable Event last;
    private byte @Nullable [] initial;
    private byte @Nullable [] row;
    private boolean started;
    private boolean matched;
    private boolean acted;

    BatchMergeOperator(StreamOperatorParameters<T> parameters, MergeOperatorFactory<T> factory) {
        super(parameters, factory);
        this.view = new OutputRows(spec);
        this.tieOrder = new TieOrder(spec);
        this.keyText = new KeyText(spec);
        this.rowsPreloaded = mergeMetrics.counter("rowsPreloaded");
        this.keepsLast = spec.batchDuplicates() == BatchDuplicates.KEEP_LAST;
        this.actsOnUnmatchedRows = spec.actsOnUnmatchedRows();
    }

    @Override
    public void open() throws Exception {
        fold = RowUpdater.openFold(spec, getRuntimeContext(), mergeMetrics);
    }

    @Override
    void onPreloadedRow(Event record) {
        moveTo(record.key());
        preloaded = record;
        rowsPreloaded.inc();
    }

    @Override
    void onEvent(Event event, long timestamp) {
        moveTo(event.key());
        if (spec.ordering() == Ordering.ARRIVAL) {
            accept(event);
            return;
        }
        if (!ties.isEmpty() && ties.get(0).time() != event.time()) {
            acceptTies();
        }
        ties.add(event);
    }

    @Override
    void onAllInputEnded() {
        finishKey();
        warnOfReplays(rowsPreloaded.getCount());
    }

    private void moveTo(Key next) {
        if (!next.equals(key)) {
            finishKey();
            key = next;
        }
    }

    private void acceptTies() {
        ties.sort(Comparator.comparingLong(Event::sequence));
        tieOrder.sorted(ties).forEach(this::accept);
        ties.clear();
    }

    private void accept(Event event) {
        if (!keepsLast) {
            apply(event);
            return;
        }
        if (last != null) {
            reports.recordSuperseded();
        }
        last = event;
    }

    private void apply(Event event) {
        start();
        // A statement judges every source row against the target as it was.
        FoldResult result = fold.apply(spec.isStatement() ? initial : row, event);
        reports.record(event, result);
        matched |= result.outcome() != Outcome.UNMATCHED;
        take(result);
    }

    private void take(FoldResult result) {
        if (spec.isStatement()) {
            checkStatement(result);
        }
        if (result.outcome().isAccepted() || !spec.isStatement()) {
            acted = true;
            row = result.row();
        }
    }

    private void checkStatement(FoldResult result) {
        if (result.outcome().isAccepted() && acted) {
            throw failure(
                    "it would change the row more than once. Make the source hold each key once");
        }
        for (Problem problem : result.problems()) {
            if (result.outcome() == Outcome.REJECTED && problem.reason() != RejectReason.STALE) {
                throw failure(problem.reason() + ", " + problem.detail());
            }
        }
    }

    private FlinkRuntimeException failure(String why) {
        return new FlinkRuntimeException(
                "MERGE failed at key " + keyText.of(requireNonNull(key)) + ": " + why + ".");
    }

    /** Most preloaded rows meet no event, so a row is only built when one needs it. */
    private void start() {
        if (!started) {
            started = true;
            initial = preloaded == null ? null : fold.initialRow(preloaded);
            row = initial;
        }
    }

    private void finishKey() {
        if (!ties.isEmpty()) {
            acceptTies();
        }
        if (last != null) {
            apply(last);
        }
        if (actsOnUnmatchedRows && !matched && preloaded != null) {
            applyWithoutEvent(preloaded);
        }
        if (acted) {
            out.emit(view.of(initial), view.of(row), OperatorOutput.NO_TIMESTAMP);
        }
        preloaded = null;
        last = null;
        started = false;
        matched = false;
        acted = false;
    }

    private void applyWithoutEvent(Event record) {
        start();
        if (initial != null) {
            FoldResult result = fold.applyWithoutEvent(record.key(), initial);
            if (!result.problems().isEmpty()) {
                reports.report(record, result);
            }
            take(result);
        }
    }
}
