package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.KeyText;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.fold.Problem;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Finds the values in an event that the target is sure to refuse, before they are folded. */
final class ValueCheck {

    private final CheckedSpec spec;
    private final Fold fold;
    private final PartialWriter writer;
    private final List<Column> columns;
    private final CellRowData.Shape shape;

    /** Null until the first event, so that a subtask without any does not connect. */
    private int @Nullable [] checked;

    private @Nullable Problem verdict;

    ValueCheck(CheckedSpec spec, Fold fold, PartialWriter writer) {
        this.spec = spec;
        this.fold = fold;
        this.writer = writer;
        this.columns = spec.writtenColumns();
        this.shape = OutputRows.shape(columns);
    }

    /**
     * Folds an event as if its problem had been foreseen. That leaves the row as it is, but for
     * what it must remember of an updating input.
     */
    FoldResult reject(byte @Nullable [] row, Event event, Problem problem) {
        verdict = problem;
        FoldResult result = fold.apply(row, event);
        verdict = null;
        return result;
    }

    @Nullable Problem problemOf(Event event) {
        if (verdict != null) {
            return verdict;
        }
        RowData row = new CellRowData(shape, event.kind(), event.cells());
        try {
            if (checked == null) {
                // Clauses decide what becomes of an event's values, so only the write can tell.
                checked = spec.clauses().isEmpty() ? writer.checkedColumns() : new int[0];
            }
            for (int i : checked) {
                String objection = writer.objection(row, i);
                if (objection != null && matters(columns.get(i), event)) {
                    return problem(event, columns.get(i), objection);
                }
            }
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The values of a delete are not written, and an amount to add may be negative. */
    private boolean matters(Column column, Event event) {
        boolean isAmount =
                column.type().is(LogicalTypeFamily.NUMERIC)
                        && column.mergesBy(strategy -> !strategy.isSafeToReplay());
        return column.is(Column.Role.KEY) || !(isAmount || fold.isDelete(event));
    }

    private Problem problem(Event event, Column column, String objection) {
        String text = "the target cannot hold column '" + column.name() + "': " + objection;
        if (spec.errorPolicy() == ErrorPolicy.FAIL) {
            throw new FlinkRuntimeException(
                    String.format(
                            "%s at key %s: %s",
                            RejectReason.TARGET_REFUSED, new KeyText(spec).of(event.key()), text));
        }
        return new Problem(RejectReason.TARGET_REFUSED, text);
    }
}
