package io.flinkmerge.table.internal.clause.bind;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;

import java.io.Serializable;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** An expression whose names and type are resolved, but for which there is no code yet. */
public sealed interface BoundExpression {

    LogicalType type();

    /** The columns that it reads. */
    default Stream<ColumnRef> columns() {
        return Stream.empty();
    }

    /** NULL. */
    record Null(LogicalType type) implements BoundExpression {}

    /** A column of the event or of the row, by its name in their schema. */
    record ColumnRef(Side.Role role, String name, LogicalType type)
            implements BoundExpression, Serializable {

        @Override
        public Stream<ColumnRef> columns() {
            return Stream.of(this);
        }
    }

    /** The current time. */
    enum Time implements BoundExpression {
        /** When the statement began; in streaming mode, each event is a statement. */
        STATEMENT,
        /** When the row is processed. */
        ROW;

        @Override
        public LogicalType type() {
            return new LocalZonedTimestampType(3);
        }
    }

    /**
     * Anything else, as Flink's parser resolved it.
     *
     * @param sql what the parser was given
     * @param arguments what the names in that text stand for, in the order the parser was given
     *     them
     * @param refusal words a failure of Flink's, with the place where the user wrote the expression
     */
    record Sql(
            String sql,
            ResolvedExpression resolved,
            Map<String, BoundExpression> arguments,
            Function<Throwable, ValidationException> refusal)
            implements BoundExpression {

        @Override
        public LogicalType type() {
            return resolved.getOutputDataType().getLogicalType();
        }

        @Override
        public Stream<ColumnRef> columns() {
            return arguments.values().stream().flatMap(BoundExpression::columns);
        }
    }
}
