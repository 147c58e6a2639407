package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.row.EventLayout;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.configuration.MemorySize;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** The event that is being folded, the edits made for it, and the problems it has met. */
final class Attempt {

    final RowLayout layout;
    final Cells event;
    final RowEditor row;

    private final ErrorPolicy policy;
    private final MemorySize maxRowSize;
    private final KeyText keyText;
    private final byte[] emptyRow;
    private final Map<RejectReason, Problem> problems = new EnumMap<>(RejectReason.class);
    private Key key = Key.of(new byte[0]);

    Attempt(CheckedSpec spec) {
        layout = new RowLayout(spec);
        event = new Cells(new EventLayout(spec).layout().size());
        row = new RowEditor(layout.layout().size());
        policy = spec.errorPolicy();
        maxRowSize = spec.maxRowSize();
        keyText = new KeyText(spec);
        emptyRow = layout.layout().blank();
    }

    void begin(Key eventKey, byte[] eventCells) {
        key = eventKey;
        event.pointTo(eventCells);
        problems.clear();
    }

    /** Starts editing a stored row, or a row of NULLs. */
    Cells edit(byte @Nullable [] stored) {
        return row.edit(stored == null ? emptyRow : stored).before();
    }

    void report(Problem problem) {
        problems.merge(
                problem.reason(), problem, (old, next) -> old.equals(next) ? old : old.and(next));
    }

    /** Reports a problem that {@code merge.on-error} governs, or fails the job with it. */
    void reportError(Problem problem, Throwable cause) {
        if (policy == ErrorPolicy.FAIL) {
            FlinkRuntimeException failure =
                    new FlinkRuntimeException(
                            String.format(
                                    "%s at key %s: %s (%s)",
                                    problem.reason(),
                                    keyText.of(key),
                                    problem.summary(),
                                    cause.getMessage()));
            // As a cause it would be the innermost message, which is all that SQL clients show.
            failure.addSuppressed(cause);
            throw failure;
        }
        report(problem);
    }

    /** Whether an error under {@link ErrorPolicy#REJECT} sets the whole event aside. */
    boolean isSetAside() {
        return policy == ErrorPolicy.REJECT
                && (problems.containsKey(RejectReason.MERGE_FAILED)
                        || problems.containsKey(RejectReason.INVALID_JSON));
    }

    void reportTooLarge(String what) {
        report(
                new Problem(
                        RejectReason.TOO_LARGE, what + "; 'merge.max-row-size' is " + maxRowSize));
    }

    /** Without its values, the next event would replace the target's row with a partial one. */
    FlinkRuntimeException tooLargeToPreload() {
        return new FlinkRuntimeException(
                String.format(
                        "The row at key %s is too large to preload: 'merge.max-row-size' is %s. Raise the option, or shrink the row in the target.",
                        keyText.of(key), maxRowSize));
    }

    /** Whether the event has a whole key. Reports it if not. */
    boolean checkKey() {
        for (int column : layout.key()) {
            if (!event.hasValue(column)) {
                String name = layout.layout().slots().get(column).column();
                report(new Problem(RejectReason.NULL_KEY, "key column '" + name + "' is NULL"));
                return false;
            }
        }
        return true;
    }

    /** The result for an event that turned one stored row into another, or into the same. */
    FoldResult accepted(byte @Nullable [] before, byte @Nullable [] after) {
        return after == before
                ? passed(Outcome.UNCHANGED, before)
                : new FoldResult(Outcome.APPLIED, after, problems());
    }

    /** The result for an event that changed nothing, which is a rejection if it met a problem. */
    FoldResult passed(Outcome outcome, byte @Nullable [] stored) {
        return new FoldResult(problems.isEmpty() ? outcome : Outcome.REJECTED, stored, problems());
    }

    FoldResult refused(byte @Nullable [] stored) {
        return passed(Outcome.REJECTED, stored);
    }

    private List<Problem> problems() {
        return problems.isEmpty() ? List.of() : List.copyOf(problems.values());
    }
}
