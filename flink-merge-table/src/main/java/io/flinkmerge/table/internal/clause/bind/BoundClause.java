package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;

import org.apache.flink.table.types.logical.LogicalType;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.stream.Stream;

/** A WHEN clause whose names and types are resolved, but for which there is no code yet. */
public record BoundClause(
        Match match, @Nullable BoundExpression condition, Action action, List<Value> values) {

    /**
     * What is assigned to a column, or to a field inside it.
     *
     * @param path the positions of the fields that lead there; empty for the whole column
     * @param type the type of what is assigned to
     */
    public record Value(
            String column,
            List<Integer> path,
            LogicalType type,
            BoundExpression expression,
            FieldMatching fields,
            boolean throughStrategy) {}

    Stream<BoundExpression> expressions() {
        return Stream.concat(Stream.ofNullable(condition), values.stream().map(Value::expression));
    }
}
