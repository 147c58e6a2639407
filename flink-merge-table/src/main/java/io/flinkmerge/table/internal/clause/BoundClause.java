package io.flinkmerge.table.internal.clause;

import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Assignment;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;
import io.flinkmerge.internal.spec.ClauseExpression;
import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;

import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.stream.Stream;

/** A WHEN clause whose names and types are resolved, but for which there is no code yet. */
record BoundClause(Match match, @Nullable Formula condition, Action action, List<Value> values) {

    /** What is assigned to a column of the given type. */
    record Value(String column, LogicalType type, Formula formula, boolean throughStrategy) {

        Assignment compile(FormulaCompiler compiler, StatementClock clock) {
            ClauseExpression value = compiler.compile(formula, clock);
            return new Assignment(column, new Fitted(value, formula.type(), type), throughStrategy);
        }
    }

    Stream<Formula> formulas() {
        return Stream.concat(Stream.ofNullable(condition), values.stream().map(Value::formula));
    }

    ClauseDefinition compile(FormulaCompiler compiler) {
        StatementClock clock = compiler.newClock();
        return new ClauseDefinition(
                match,
                condition == null ? null : compiler.compile(condition),
                action,
                values.stream().map(value -> value.compile(compiler, clock)).toList());
    }

    private record Fitted(ClauseExpression value, LogicalType from, LogicalType to)
            implements ClauseExpression {

        @Override
        public Evaluator open(RowType schema, FunctionContext context) throws Exception {
            Evaluator evaluator = value.open(schema, context);
            ValueFit fit = ValueFit.rounding(from, to);
            return (event, row) -> fit.apply(evaluator.evaluate(event, row));
        }
    }
}
