package io.flinkmerge.spec;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.types.Row;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;

/**
 * A condition or an assigned value of a {@link MergeClause}.
 *
 * @param <T> {@code Boolean} for a condition, where null counts as false; for a value, the class
 *     that Flink converts the column's type to by default
 */
@PublicEvolving
@FunctionalInterface
public interface RowExpression<T> extends Serializable {

    /**
     * Evaluates the expression. Fields are read by name or position.
     *
     * @param event the event, NULL where it supplies nothing; all NULL under NOT MATCHED BY SOURCE
     * @param row the row before the clause acts; all NULL under NOT MATCHED
     */
    @Nullable T evaluate(Row event, Row row) throws Exception;
}
