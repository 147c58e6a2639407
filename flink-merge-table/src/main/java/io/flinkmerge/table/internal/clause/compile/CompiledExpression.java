package io.flinkmerge.table.internal.clause.compile;

import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.spec.ClauseExpression;
import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;
import io.flinkmerge.table.internal.clause.bind.OverflowChecks;

import org.apache.flink.table.data.StringData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluator;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.util.List;

/** Runs the code that Flink generated for an expression. */
record CompiledExpression(ExpressionEvaluator code, List<ClauseExpression> inputs)
        implements ClauseExpression {

    @Override
    public Evaluator open(RowType schema, FunctionContext context) throws Exception {
        MethodHandle handle = load(context);
        Evaluator[] readers = new Evaluator[inputs.size()];
        for (int i = 0; i < readers.length; i++) {
            readers[i] = inputs.get(i).open(schema, context);
        }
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
        MethodHandle handle = Tasks.copyOf(code, context.getUserCodeClassLoader()).open(context);
        return handle.asType(handle.type().generic()).asSpreader(Object[].class, inputs.size());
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
            if (thrown instanceof Error error) {
                throw error;
            }
            throw (Exception) thrown;
        }
    }
}
