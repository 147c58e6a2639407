package io.flinkmerge.table.internal.clause;

import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LogicalType;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/** An expression whose names and type are resolved, but for which there is no code yet. */
sealed interface Formula {

    LogicalType type();

    Collection<Input> inputs();

    /** NULL. */
    record Null(LogicalType type) implements Formula {

        @Override
        public List<Input> inputs() {
            return List.of();
        }
    }

    /** A column as it is, which needs no evaluator. */
    record Copy(Input.Column column) implements Formula {

        @Override
        public LogicalType type() {
            return column.type();
        }

        @Override
        public List<Input> inputs() {
            return List.of(column);
        }
    }

    /**
     * Anything else, as Flink's parser resolved it.
     *
     * @param sql what the parser was given
     * @param arguments what the expression's free names stand for, in the order it was given them
     * @param text where the user wrote it
     */
    record Computed(
            String sql,
            ResolvedExpression expression,
            Map<String, Input> arguments,
            Scope scope,
            Fragment text)
            implements Formula {

        @Override
        public LogicalType type() {
            return expression.getOutputDataType().getLogicalType();
        }

        @Override
        public Collection<Input> inputs() {
            return arguments.values();
        }
    }
}
