package io.flinkmerge.spec;

import io.flinkmerge.internal.spec.ClauseExpression;
import io.flinkmerge.internal.types.ExternalValues;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

import org.jspecify.annotations.Nullable;

/**
 * Runs a user's {@link RowExpression} as a {@link ClauseExpression}.
 *
 * @param column the column that is assigned, or null for a condition
 */
record LambdaExpression(RowExpression<?> lambda, @Nullable String column)
        implements ClauseExpression {

    @Override
    public Evaluator open(RowType schema, FunctionContext context) {
        ClassLoader classLoader = context.getUserCodeClassLoader();
        ExternalValues rows = new ExternalValues(DataTypes.of(schema), classLoader);
        DataType resultType =
                column == null
                        ? DataTypes.BOOLEAN()
                        : DataTypes.of(schema.getTypeAt(schema.getFieldIndex(column)));
        ExternalValues results = new ExternalValues(resultType, classLoader);
        RowData nulls = new GenericRowData(schema.getFieldCount());
        return (event, row) -> {
            Object result =
                    lambda.evaluate(
                            (Row) rows.toExternal(event == null ? nulls : event),
                            (Row) rows.toExternal(row == null ? nulls : row));
            return result == null
                    ? null
                    : results.toInternal(resultType.getConversionClass().cast(result));
        };
    }
}
