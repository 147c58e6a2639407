package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellCodec;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Assignment;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;
import io.flinkmerge.internal.spec.ClauseExpression;
import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Evaluates MERGE clauses for the event and the row of the current attempt. */
final class Clauses {

    /** An expression failed, and the problem has been reported. */
    static final class FailedException extends Exception {

        private static final long serialVersionUID = 1L;

        FailedException() {
            super(null, null, false, false);
        }
    }

    /** A clause that is ready to run. */
    record Clause(
            String name,
            Match match,
            @Nullable Evaluator condition,
            Action action,
            List<Value> values) {}

    private record Value(
            Column column, CellCodec codec, Evaluator evaluator, boolean throughStrategy) {}

    private final Attempt attempt;
    private final Strategies strategies;
    private final CellRowData.Shape shape;
    private final @Nullable Evaluator matchCondition;
    private final List<Clause> clauses = new ArrayList<>();
    private final CellWriter scratch = new CellWriter();
    private @Nullable RowData event;
    private @Nullable RowData row;

    Clauses(CheckedSpec spec, Attempt attempt, Strategies strategies, FunctionContext context)
            throws Exception {
        this.attempt = attempt;
        this.strategies = strategies;
        this.shape = OutputRows.shape(spec.columns());
        this.matchCondition = open(spec.matchCondition().orElse(null), spec, context);
        for (ClauseDefinition clause : spec.clauses()) {
            List<Value> values = new ArrayList<>();
            for (Assignment assignment : clause.assignments()) {
                Column column = spec.column(assignment.column());
                Evaluator value = assignment.value().open(spec.schema(), context);
                values.add(
                        new Value(
                                column,
                                CellCodec.of(column.type()),
                                value,
                                assignment.throughStrategy()));
            }
            Evaluator condition = open(clause.condition(), spec, context);
            String name = clause.describe(clauses.size());
            clauses.add(new Clause(name, clause.match(), condition, clause.action(), values));
        }
    }

    boolean isEmpty() {
        return clauses.isEmpty();
    }

    /** Takes up the attempt's event, and says whether it matches the attempt's row. */
    Match match(boolean rowExists) throws FailedException {
        event = asRowData(attempt.event);
        row = rowExists ? asRowData(attempt.row.before()) : null;
        if (rowExists && holds(matchCondition, "the ON condition")) {
            return Match.MATCHED;
        }
        row = null;
        return Match.NOT_MATCHED;
    }

    /** Takes up the attempt's row, which no event has matched. */
    Match matchNoEvent() {
        event = null;
        row = asRowData(attempt.row.before());
        return Match.NOT_MATCHED_BY_SOURCE;
    }

    /** The clause that acts; null if none is true, or the first that is does nothing. */
    @Nullable Clause choose(Match match) throws FailedException {
        for (Clause clause : clauses) {
            if (clause.match() == match && holds(clause.condition(), clause.name())) {
                return clause.action() == Action.DO_NOTHING ? null : clause;
            }
        }
        return null;
    }

    void assign(Clause clause) throws FailedException {
        for (Value value : clause.values()) {
            int position = value.column().position();
            try {
                value.codec().write(value.evaluator().evaluate(event, row), scratch.reset());
            } catch (Exception e) {
                throw failed(
                        clause.name() + " failed on column '" + value.column().name() + "'", e);
            }
            Cell cell = scratch.firstCell();
            if (value.throughStrategy()) {
                strategies.merge(position, cell, row != null);
            } else {
                attempt.layout.overwrite(attempt.row, position, cell);
            }
        }
    }

    FailedException failed(String summary, Exception cause) {
        attempt.reportError(
                new Problem(
                        RejectReason.MERGE_FAILED, summary, summary + ": " + cause.getMessage()),
                cause);
        return new FailedException();
    }

    private boolean holds(@Nullable Evaluator condition, String name) throws FailedException {
        try {
            return condition == null || Objects.equals(condition.evaluate(event, row), true);
        } catch (Exception e) {
            throw failed(name + " could not be tested", e);
        }
    }

    private RowData asRowData(Cells cells) {
        return new CellRowData(shape, RowKind.INSERT, cells.bytes());
    }

    private static @Nullable Evaluator open(
            @Nullable ClauseExpression expression, CheckedSpec spec, FunctionContext context)
            throws Exception {
        return expression == null ? null : expression.open(spec.schema(), context);
    }
}
