package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.rejects.RejectReason;

import org.jspecify.annotations.Nullable;

import java.util.BitSet;
import java.util.List;

/** Keeps a row from the output while one of its NOT NULL columns has no value. */
final class RequiredColumns {

    private final List<Column> columns;
    private final RowLayout layout;

    RequiredColumns(RowLayout layout) {
        CheckedSpec spec = layout.spec();
        columns = spec.requiredColumns();
        this.layout = layout;
    }

    /** The first required column that a row lacks; null if it lacks none, or is deleted. */
    @Nullable Column missingIn(byte @Nullable [] row) {
        if (columns.isEmpty() || row == null || !exists(row)) {
            return null;
        }
        Cells cells = layout.cellsOf(row);
        BitSet hidden = HiddenColumns.in(cells, layout);
        return columns.stream()
                .filter(c -> !cells.hasValue(c.position()) || hidden.get(c.position()))
                .findFirst()
                .orElse(null);
    }

    /**
     * Reports an event that leaves its row incomplete. Only a delete may do that to a row that was
     * whole, since the row then has to leave the target.
     */
    FoldResult check(
            byte @Nullable [] stored, FoldResult result, boolean isDelete, Problems problems) {
        Column missing = result.outcome() == Outcome.APPLIED ? missingIn(result.row()) : null;
        if (missing == null) {
            return result;
        }
        boolean refused = !isDelete && exists(stored) && missingIn(stored) == null;
        problems.add(
                new Problem(
                        RejectReason.INCOMPLETE_ROW,
                        String.format(
                                refused
                                        ? "the event would empty column '%s', which is NOT NULL"
                                        : "the row is not written until it has column '%s', which is NOT NULL",
                                missing.name())));
        return refused ? problems.refused(stored) : problems.accepted(stored, result.row());
    }

    private boolean exists(byte @Nullable [] row) {
        return row != null && RowStatus.of(layout.cellsOf(row), layout) == RowStatus.PRESENT;
    }
}
