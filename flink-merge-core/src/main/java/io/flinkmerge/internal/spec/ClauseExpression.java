package io.flinkmerge.internal.spec;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;

/** A condition or an assigned value of a MERGE clause, on Flink's internal data structures. */
public interface ClauseExpression extends Serializable {

    /** Prepares the expression for one subtask. Both rows will have the given schema. */
    Evaluator open(RowType schema, FunctionContext context) throws Exception;

    /** An expression that is ready to run. */
    interface Evaluator {

        /**
         * Returns a {@code Boolean} for a condition, and a value of the column's type for an
         * assignment. The value is encoded at once, so it may be reused.
         *
         * @param event null under NOT MATCHED BY SOURCE
         * @param row null under NOT MATCHED
         */
        @Nullable Object evaluate(@Nullable RowData event, @Nullable RowData row) throws Exception;
    }
}
