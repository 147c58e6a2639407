package io.flinkmerge.internal.database;

import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.fold.Problem;
import io.flinkmerge.internal.loading.ReloadEvents;
import io.flinkmerge.internal.processor.Folding;
import io.flinkmerge.internal.processor.KeyRun;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Folds one step into a stored row, or rejects it, whether or not a table is there to take it. */
final class StepFold {

    private final Fold fold;
    private final KeyRun runs;
    private final ReloadEvents reloads;
    private final ChangeEvents changeEvents;

    StepFold(Folding folding, KeyRun runs, ClassLoader classLoader) {
        this.fold = folding.fold();
        this.runs = runs;
        this.reloads = new ReloadEvents(folding, classLoader);
        this.changeEvents = folding.layout().changeEvents();
    }

    /** Whether the key is to forget what the table does not hold. */
    boolean reloads(Step step) {
        return reloads.asksForReload(step.first());
    }

    KeyRun.Result apply(byte @Nullable [] row, Step step) {
        Event event = step.first();
        if (reloads(step) && reloads.isBare(event)) {
            return single(event, row, new FoldResult(Outcome.SKIPPED, row, List.of()));
        }
        if (changeEvents.isAssignment(event)) {
            byte[] after =
                    event.kind() == RowKind.DELETE ? null : fold.targetRows().assign(row, event);
            return single(event, row, new FoldResult(Outcome.APPLIED, after, List.of()));
        }
        return runs.apply(row, step.events(), step.scanned());
    }

    KeyRun.Result reject(byte @Nullable [] row, Step step, String why) {
        Problem problem =
                new Problem(RejectReason.TARGET_REFUSED, "the target refused the write", why);
        return single(step.first(), row, fold.reject(row, step.first(), problem));
    }

    /** The row after a step whose fate is known, so that no problem of this fold counts. */
    byte @Nullable [] replay(byte @Nullable [] row, Step step, boolean wasRejected) {
        Event event = step.first();
        return changeEvents.isAssignment(event) || (reloads(step) && reloads.isBare(event))
                ? (wasRejected ? row : apply(row, step).row())
                : fold.replay(row, event, wasRejected);
    }

    private static KeyRun.Result single(Event event, byte @Nullable [] before, FoldResult result) {
        return new KeyRun.Result(
                result.row(), List.of(new KeyRun.Folded(event, before, result, true)));
    }
}
