package io.flinkmerge.table.internal.clause.compile;

import io.flinkmerge.internal.spec.ClauseExpression;
import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.table.internal.clause.bind.BoundExpression.ColumnRef;
import io.flinkmerge.table.internal.clause.bind.FieldMatching;
import io.flinkmerge.table.internal.clause.compile.ValueConverter.DoesNotFitException;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.util.List;

/**
 * Turns a row of a MERGE's source into an event of the merge.
 *
 * <p>A key that the target's type cannot hold matches no row, so it becomes NULL. That is an error
 * only if the row is to be inserted, and for that case the event's last column keeps the reason.
 */
final class SourceRowMapper extends RichMapFunction<RowData, RowData> {

    private static final long serialVersionUID = 1L;

    /**
     * How a column of the event is computed from a source row, whose value has type {@code from}.
     */
    record Field(String column, ClauseExpression value, LogicalType from, boolean isKey)
            implements Serializable {}

    private final RowType sourceType;
    private final RowType eventType;
    private final List<Field> fields;
    private final List<ColumnRef> carried;
    private final ErrorPolicy onError;

    private transient Evaluator[] values;
    private transient ValueConverter[] converters;
    private transient int[] positions;
    private transient Evaluator[] copies;

    SourceRowMapper(
            RowType sourceType,
            RowType eventType,
            List<Field> fields,
            List<ColumnRef> carried,
            ErrorPolicy onError) {
        this.sourceType = sourceType;
        this.eventType = eventType;
        this.fields = fields;
        this.carried = carried;
        this.onError = onError;
    }

    /** The condition of an INSERT, which fails for a row that it accepts but whose key is lost. */
    static ClauseExpression requiringKey(@Nullable ClauseExpression condition) {
        return (schema, context) -> {
            Evaluator test = condition == null ? (s, t) -> true : condition.open(schema, context);
            int reason = schema.getFieldCount() - 1;
            return (event, row) -> {
                Object accepted = test.evaluate(event, row);
                if (Boolean.TRUE.equals(accepted) && event != null && !event.isNullAt(reason)) {
                    throw new IllegalArgumentException(event.getString(reason).toString());
                }
                return accepted;
            };
        };
    }

    @Override
    public void open(OpenContext openContext) throws Exception {
        FunctionContext context = new FunctionContext(getRuntimeContext());
        copies =
                carried.stream()
                        .map(column -> ExpressionCompiler.reader(column, sourceType))
                        .toArray(Evaluator[]::new);
        values = new Evaluator[fields.size()];
        converters = new ValueConverter[fields.size()];
        positions = new int[fields.size()];
        for (int i = 0; i < values.length; i++) {
            Field field = fields.get(i);
            positions[i] = eventType.getFieldIndex(field.column());
            LogicalType to = eventType.getTypeAt(positions[i]);
            values[i] = field.value().open(sourceType, context);
            converters[i] =
                    field.isKey()
                            ? ValueConverter.exact(field.from(), to)
                            : ValueConverter.rounding(field.from(), to, FieldMatching.BY_POSITION);
        }
    }

    @Override
    public RowData map(RowData source) throws Exception {
        GenericRowData event = new GenericRowData(source.getRowKind(), eventType.getFieldCount());
        int reasonPosition = event.getArity() - 1;
        for (int i = 0; i < copies.length; i++) {
            event.setField(reasonPosition - copies.length + i, copies[i].evaluate(source, null));
        }
        for (int i = 0; i < values.length; i++) {
            try {
                event.setField(positions[i], converters[i].apply(values[i].evaluate(source, null)));
            } catch (Exception e) {
                Field field = fields.get(i);
                String reason =
                        "the source gives no value for %scolumn '%s': %s"
                                .formatted(
                                        field.isKey() ? "key " : "",
                                        field.column(),
                                        e.getMessage());
                boolean matchesNothing = field.isKey() && e instanceof DoesNotFitException;
                if (!matchesNothing && onError == ErrorPolicy.FAIL) {
                    IllegalStateException failure =
                            new IllegalStateException("MERGE failed: " + reason);
                    failure.addSuppressed(e);
                    throw failure;
                }
                event.setField(reasonPosition, StringData.fromString(reason));
            }
        }
        return event;
    }
}
