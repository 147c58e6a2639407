package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.fold.KeyText;
import io.flinkmerge.internal.fold.Problem;
import io.flinkmerge.internal.partial.PartialWriter.Refusal;
import io.flinkmerge.internal.partial.PendingWrite.Step;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.table.data.RowData;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * Takes a refused write out of state. The key's row is read again, and its events are folded and
 * written in ever smaller runs, until each is written or is refused on its own and rejected.
 */
final class RefusedWrites {

    private static final String SUMMARY = "the target refused the write";

    private final Fold fold;
    private final WritePlanner planner;
    private final PartialWriter writer;
    private final ValueCheck check;
    private final PartialOutput.Merge merge;
    private final ChangeEvents changeEvents;
    private final KeyText keyText;
    private final Function<RowData, Event> encoder;
    private final boolean failsJob;
    private final boolean reloads;

    RefusedWrites(
            CheckedSpec spec,
            Fold fold,
            WritePlanner planner,
            PartialWriter writer,
            ValueCheck check,
            PartialOutput.Merge merge,
            boolean resumed) {
        this.fold = fold;
        this.planner = planner;
        this.writer = writer;
        this.check = check;
        this.merge = merge;
        this.changeEvents = new ChangeEvents(spec);
        this.keyText = new KeyText(spec);
        this.encoder = EventReader.ofWrittenColumns().open(spec, getClass().getClassLoader());
        this.failsJob = spec.errorPolicy() == ErrorPolicy.FAIL;
        // After a restore the target may hold events that are yet to be replayed.
        this.reloads = !resumed || spec.isSafeToReplay();
    }

    void recover(PendingWrite refused, RowData sent, String message) throws IOException {
        if (failsJob) {
            throw new FlinkRuntimeException(
                    String.format(
                            "%s at key %s: %s",
                            RejectReason.TARGET_REFUSED, keyText.of(refused.key), message));
        }
        byte[] row = retry(reload(refused.base, sent), refused.steps);
        if (!refused.superseded) {
            merge.store(refused.key, row);
        }
    }

    /** Keeps the stored row if the target agrees with it, since only it has all the versions. */
    private byte @Nullable [] reload(byte @Nullable [] stored, RowData key) throws IOException {
        if (!reloads || fold.tracksInputRows(stored)) {
            return stored;
        }
        byte[] loaded = initialRow(writer.read(key));
        return planner.sameOutput(loaded, stored) ? stored : loaded;
    }

    /** Returns the stored row after the events that could be written. */
    private byte @Nullable [] retry(byte @Nullable [] row, List<Step> steps) throws IOException {
        PendingWrite write = new PendingWrite(steps.get(0).event().key(), row);
        List<FoldResult> results = new ArrayList<>();
        for (Step step : steps) {
            FoldResult result = foldAgain(write.newest, step);
            planner.note(write, step.event(), result);
            results.add(result);
        }
        String refusal = tryWriting(write);
        if (refusal == null) {
            for (int i = 0; i < steps.size(); i++) {
                if (results.get(i).outcome() == Outcome.REJECTED) {
                    report(steps.get(i).event(), steps.get(i), results.get(i).problems());
                }
            }
            return write.newest;
        }
        if (steps.size() == 1) {
            String what =
                    steps.get(0).fixed() == null ? SUMMARY : SUMMARY + " of these merged values";
            Problem problem =
                    new Problem(RejectReason.TARGET_REFUSED, SUMMARY, what + ": " + refusal);
            return reject(write, steps.get(0), problem);
        }
        int half = steps.size() / 2;
        return retry(retry(row, steps.subList(0, half)), steps.subList(half, steps.size()));
    }

    private FoldResult foldAgain(byte @Nullable [] row, Step step) {
        if (step.fixed() != null) {
            return step.fixed();
        }
        FoldResult result = fold.apply(row, step.event());
        // An event that is in the rejects must not be written too.
        return step.counted() == Outcome.REJECTED && result.outcome() != Outcome.REJECTED
                ? check.reject(row, step.event(), new Problem(RejectReason.TARGET_REFUSED, SUMMARY))
                : result;
    }

    /** Rejects the only event of a refused write, and returns the row to store. */
    private byte @Nullable [] reject(PendingWrite refused, Step step, Problem problem)
            throws IOException {
        Event event = step.event();
        if (changeEvents.recordsIn(event) == 0) {
            // A -U has stayed alone. Its row remains in the target, and it must not remain open.
            report(
                    planner.describe(refused.key, refused.base, refused.newest),
                    step,
                    List.of(problem));
            return initialRow(planner.outputOf(refused.base));
        }
        report(event, step, List.of(problem));
        if (step.fixed() != null) {
            return refused.base;
        }
        // A +U that is rejected still takes its -U out of a sum.
        PendingWrite rest = new PendingWrite(refused.key, refused.base);
        rest.newest = check.reject(refused.base, event, problem).row();
        return tryWriting(rest) == null ? rest.newest : refused.base;
    }

    /** Returns the target's message if it refuses. */
    private @Nullable String tryWriting(PendingWrite write) throws IOException {
        RowWrite planned = planner.plan(write);
        List<Refusal> refusals = planned == null ? List.of() : writer.write(List.of(planned));
        return refusals.isEmpty() ? null : refusals.get(0).message();
    }

    private void report(Event shown, Step step, List<Problem> problems) {
        if (step.counted() != Outcome.REJECTED) {
            merge.recount(shown, step.counted(), new FoldResult(Outcome.REJECTED, null, problems));
        }
    }

    private byte @Nullable [] initialRow(@Nullable RowData row) {
        return row == null ? null : fold.initialRow(encoder.apply(row));
    }
}
