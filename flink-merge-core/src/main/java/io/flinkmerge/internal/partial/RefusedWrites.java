package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.fold.KeyText;
import io.flinkmerge.internal.fold.Problem;
import io.flinkmerge.internal.partial.PartialWriter.Refusal;
import io.flinkmerge.internal.partial.PendingWrite.Step;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column.Role;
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
    private final PartialOutput.Merge merge;
    private final KeyText keyText;
    private final Function<RowData, Event> encoder;
    private final boolean failsJob;
    private final boolean reloads;

    RefusedWrites(
            CheckedSpec spec,
            Fold fold,
            WritePlanner planner,
            PartialWriter writer,
            PartialOutput.Merge merge,
            boolean resumed) {
        this.fold = fold;
        this.planner = planner;
        this.writer = writer;
        this.merge = merge;
        this.keyText = new KeyText(spec);
        this.encoder = EventReader.ofWrittenColumns().open(spec, getClass().getClassLoader());
        this.failsJob = spec.errorPolicy() == ErrorPolicy.FAIL;
        // After a restore the target may hold events that are yet to be replayed.
        this.reloads = !resumed || isSafeToReplay(spec);
    }

    void recover(PendingWrite refused, String message) throws IOException {
        if (failsJob) {
            throw new FlinkRuntimeException(
                    String.format(
                            "%s at key %s: %s",
                            RejectReason.TARGET_REFUSED, keyText.of(refused.key), message));
        }
        byte[] row = retry(reloads ? reload(refused) : refused.base, units(refused.steps));
        if (!refused.superseded) {
            merge.store(refused.key, row);
        }
    }

    /** Keeps the stored row if the target agrees with it, since only it has all the versions. */
    private byte @Nullable [] reload(PendingWrite refused) throws IOException {
        RowData found = writer.read(planner.rowOf(refused.steps.get(0).event().cells()));
        byte[] loaded = found == null ? null : fold.initialRow(encoder.apply(found));
        return planner.sameOutput(loaded, refused.base) ? refused.base : loaded;
    }

    /** Returns the stored row after the events that could be written. */
    private byte @Nullable [] retry(byte @Nullable [] row, List<List<Step>> units)
            throws IOException {
        List<Step> steps = units.stream().flatMap(List::stream).toList();
        PendingWrite write = new PendingWrite(steps.get(0).event().key(), row);
        List<FoldResult> rejections = new ArrayList<>();
        List<Step> rejected = new ArrayList<>();
        for (Step step : steps) {
            FoldResult result = fold(write.newest, step);
            planner.note(write, step.event(), result);
            if (result.outcome() == Outcome.REJECTED) {
                rejected.add(step);
                rejections.add(new FoldResult(Outcome.REJECTED, null, result.problems()));
            }
        }
        RowWrite planned = planner.plan(write);
        List<Refusal> refusals = planned == null ? List.of() : writer.write(List.of(planned));
        if (refusals.isEmpty()) {
            for (int i = 0; i < rejected.size(); i++) {
                reject(rejected.get(i), rejections.get(i).problems());
            }
            return write.newest;
        }
        if (units.size() > 1) {
            int half = units.size() / 2;
            return retry(retry(row, units.subList(0, half)), units.subList(half, units.size()));
        }
        String detail = SUMMARY + ": " + refusals.get(0).message();
        Problem problem = new Problem(RejectReason.TARGET_REFUSED, SUMMARY, detail);
        steps.stream()
                .filter(step -> steps.size() == 1 || step.opensRetractions() <= 0)
                .forEach(step -> reject(step, List.of(problem)));
        return row;
    }

    private FoldResult fold(byte @Nullable [] row, Step step) {
        if (step.fixed() != null) {
            return step.fixed();
        }
        // An event that was rejected stays so, but a +U must still close its -U.
        return step.counted() == Outcome.REJECTED && step.opensRetractions() == 0
                ? new FoldResult(Outcome.REJECTED, row, List.of())
                : fold.apply(row, step.event());
    }

    private void reject(Step step, List<Problem> problems) {
        if (step.counted() != Outcome.REJECTED) {
            merge.recount(
                    step.event(), step.counted(), new FoldResult(Outcome.REJECTED, null, problems));
        }
    }

    /** Keeps each {@code -U} with its {@code +U}: on its own it would delete the row. */
    private static List<List<Step>> units(List<Step> steps) {
        List<List<Step>> units = new ArrayList<>();
        int start = 0;
        int open = 0;
        for (int end = 1; end <= steps.size(); end++) {
            open = Math.max(0, open + steps.get(end - 1).opensRetractions());
            if (open == 0 || end == steps.size()) {
                units.add(steps.subList(start, end));
                start = end;
            }
        }
        return units;
    }

    private static boolean isSafeToReplay(CheckedSpec spec) {
        return spec.clauses().isEmpty()
                && spec.columns(Role.VALUE).stream()
                        .allMatch(column -> column.strategy().isSafeToReplay());
    }
}
