package io.flinkmerge.table.internal.clause.compile;

import io.flinkmerge.internal.spec.ClauseExpression;
import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;
import io.flinkmerge.internal.types.StoredTypes;
import io.flinkmerge.table.internal.clause.bind.FieldMatching;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.util.List;

/**
 * The new value of one column, in the column's type.
 *
 * @param keepsOtherFields whether the fields of a ROW that get no value stay as they are stored
 */
record ColumnValue(String column, List<Part> parts, boolean keepsOtherFields)
        implements ClauseExpression {

    /**
     * The value of the whole column if the path is empty, or else of the field that it leads to.
     */
    record Part(
            List<Integer> path,
            ClauseExpression value,
            LogicalType from,
            LogicalType to,
            FieldMatching fields)
            implements Serializable {}

    @Override
    public Evaluator open(RowType schema, FunctionContext context) throws Exception {
        int position = schema.getFieldIndex(column);
        LogicalType type = schema.getTypeAt(position);
        RowData.FieldGetter getter = RowData.createFieldGetter(type.copy(true), position);
        Evaluator stored =
                (event, row) -> keepsOtherFields && row != null ? getter.getFieldOrNull(row) : null;
        Evaluator result = stored;
        for (Part part : parts) {
            Evaluator value = part.value().open(schema, context);
            ValueConverter converter =
                    ValueConverter.rounding(part.from(), part.to(), part.fields());
            if (part.path().isEmpty()) {
                return (event, row) ->
                        converter.apply(value.evaluate(event, row), stored.evaluate(event, row));
            }
            Evaluator before = result;
            result =
                    (event, row) ->
                            withField(
                                    before.evaluate(event, row),
                                    type,
                                    part.path(),
                                    converter.apply(value.evaluate(event, row)));
        }
        // A ROW that was NULL starts with NULL fields, which their types may forbid.
        ValueConverter notNull =
                ValueConverter.rounding(StoredTypes.of(type), type, FieldMatching.BY_POSITION);
        Evaluator whole = result;
        return (event, row) -> notNull.apply(whole.evaluate(event, row));
    }

    private static @Nullable Object withField(
            @Nullable Object row, LogicalType type, List<Integer> path, @Nullable Object value) {
        if (path.isEmpty()) {
            return value;
        }
        List<LogicalType> fields = type.getChildren();
        GenericRowData copy = new GenericRowData(fields.size());
        for (int i = 0; row != null && i < fields.size(); i++) {
            copy.setField(
                    i,
                    RowData.createFieldGetter(fields.get(i).copy(true), i)
                            .getFieldOrNull((RowData) row));
        }
        int next = path.get(0);
        copy.setField(
                next,
                withField(
                        copy.getField(next),
                        fields.get(next),
                        path.subList(1, path.size()),
                        value));
        return copy;
    }
}
