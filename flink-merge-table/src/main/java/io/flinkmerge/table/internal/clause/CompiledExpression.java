package io.flinkmerge.table.internal.clause;

import io.flinkmerge.internal.spec.ClauseExpression;

import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluator;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.ExceptionUtils;
import org.apache.flink.util.InstantiationUtil;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** Runs the code that Flink generated for an expression. */
record CompiledExpression(ExpressionEvaluator code, List<Input> inputs, StatementClock clock)
        implements ClauseExpression {

    @Override
    public Evaluator open(RowType schema, FunctionContext context)
            throws IOException, ClassNotFoundException {
        MethodHandle handle = load(context);
        Evaluator[] readers =
                inputs.stream().map(in -> reader(in, schema)).toArray(Evaluator[]::new);
        @Nullable Object[] arguments = new Object[readers.length];
        return (event, row) -> {
            for (int i = 0; i < readers.length; i++) {
                arguments[i] = readers[i].evaluate(event, row);
            }
            Object result = invoke(handle, arguments);
            return result instanceof String text ? StringData.fromString(text) : result;
        };
    }

    /**
     * Compiles the code to a handle that takes an array. An instance opens once, hence the copy.
     */
    MethodHandle load(FunctionContext context) throws IOException, ClassNotFoundException {
        MethodHandle handle =
                InstantiationUtil.clone(code, context.getUserCodeClassLoader()).open(context);
        return handle.asType(handle.type().generic()).asSpreader(Object[].class, inputs.size());
    }

    private Evaluator reader(Input input, RowType schema) {
        if (input instanceof Input.Column column) {
            return column.reader(schema);
        } else if (input == Input.Time.STATEMENT) {
            return clock.reader();
        }
        return (event, row) -> TimestampData.fromEpochMillis(System.currentTimeMillis());
    }

    private static @Nullable Object invoke(MethodHandle handle, @Nullable Object[] arguments)
            throws Exception {
        try {
            return (Object) handle.invokeExact(arguments);
        } catch (Throwable thrown) {
            if (OverflowChecks.isOverflow(thrown)) {
                throw new ArithmeticException(
                        "numeric overflow; CAST an operand to a wider type to make room");
            }
            ExceptionUtils.rethrowException(thrown);
            return null;
        }
    }
}
