package io.flinkmerge.table.internal.clause.compile;

import io.flinkmerge.internal.spec.ClauseExpression;
import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;
import io.flinkmerge.internal.types.JobSettings;
import io.flinkmerge.table.internal.clause.bind.BoundExpression;
import io.flinkmerge.table.internal.clause.bind.BoundExpression.ColumnRef;
import io.flinkmerge.table.internal.clause.bind.Side;
import io.flinkmerge.table.internal.flink.Evaluators;
import io.flinkmerge.table.internal.flink.Operations;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.table.functions.SpecializedFunction;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluator;
import org.apache.flink.table.functions.SpecializedFunction.ExpressionEvaluatorFactory;
import org.apache.flink.table.functions.UserDefinedFunction;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.List;
import java.util.Objects;

import static org.apache.flink.table.api.Expressions.call;

/**
 * Has Flink generate the code of expressions. A connector is not given the user's environment, so
 * this plans in one of its own, with the user's time zone and class loader.
 */
public final class ExpressionCompiler {

    private final ClassLoader classLoader;
    private final TableEnvironment environment;
    private final @Nullable Long batchStart;
    private @Nullable ExpressionEvaluatorFactory factory;

    public ExpressionCompiler(ReadableConfig session, ClassLoader classLoader) {
        Configuration configuration = new Configuration();
        configuration.set(
                TableConfigOptions.LOCAL_TIME_ZONE,
                session.get(TableConfigOptions.LOCAL_TIME_ZONE));
        this.classLoader = classLoader;
        this.environment =
                TableEnvironment.create(
                        EnvironmentSettings.newInstance()
                                .withConfiguration(configuration)
                                .withClassLoader(classLoader)
                                .build());
        this.batchStart = JobSettings.isBatch(session) ? System.currentTimeMillis() : null;
    }

    /** A parser that knows the built-in functions only. */
    public Parser parser() {
        return Operations.parserOf(environment);
    }

    /** A clock for expressions that are always evaluated together. */
    StatementClock newClock() {
        return new StatementClock(batchStart);
    }

    ClauseExpression compile(BoundExpression expression) {
        return compile(expression, newClock());
    }

    ClauseExpression compile(BoundExpression expression, StatementClock clock) {
        if (expression instanceof BoundExpression.Sql sql) {
            return generate(sql, clock);
        } else if (expression instanceof ColumnRef column) {
            return (schema, context) -> reader(column, schema);
        } else if (expression == BoundExpression.Time.STATEMENT) {
            return (schema, context) -> clock.reader();
        } else if (expression == BoundExpression.Time.ROW) {
            return (schema, context) ->
                    (event, row) -> TimestampData.fromEpochMillis(System.currentTimeMillis());
        }
        return (schema, context) -> (event, row) -> null;
    }

    static Evaluator reader(ColumnRef column, RowType schema) {
        RowData.FieldGetter getter =
                RowData.createFieldGetter(column.type(), schema.getFieldIndex(column.name()));
        return column.role() == Side.Role.SOURCE
                ? (event, row) -> getter.getFieldOrNull(event)
                : (event, row) -> getter.getFieldOrNull(row);
    }

    private ClauseExpression generate(BoundExpression.Sql expression, StatementClock clock) {
        List<ClauseExpression> inputs =
                expression.arguments().values().stream()
                        .map(input -> compile(input, clock))
                        .toList();
        DataTypes.Field[] arguments =
                expression.arguments().entrySet().stream()
                        .map(e -> DataTypes.FIELD(e.getKey(), internal(e.getValue().type())))
                        .toArray(DataTypes.Field[]::new);
        // Flink's evaluator cannot return its internal form of text.
        DataType result =
                expression.type().is(LogicalTypeFamily.CHARACTER_STRING)
                        ? DataTypes.STRING()
                        : internal(expression.type().copy(true));
        ExpressionEvaluatorFactory evaluators = factory();
        try {
            ExpressionEvaluator evaluator =
                    Evaluators.allowingExceptions(
                            evaluators.createEvaluator(expression.resolved(), result, arguments),
                            classLoader);
            CompiledExpression compiled = new CompiledExpression(evaluator, inputs);
            // Java is compiled only on opening, and its errors should come before the job starts.
            compiled.load(new FunctionContext(null, classLoader, null));
            return compiled;
        } catch (TableException | IOException | ClassNotFoundException e) {
            throw expression.refusal().apply(e);
        }
    }

    private static DataType internal(LogicalType type) {
        return DataTypes.of(type).toInternal();
    }

    /** Flink hands out its evaluators only to a function that it is planning. */
    private ExpressionEvaluatorFactory factory() {
        if (factory == null) {
            Probe probe = new Probe();
            environment.fromValues(1).select(call(probe)).explain();
            factory = Objects.requireNonNull(probe.factory);
        }
        return factory;
    }

    /** Keeps the context that it is planned in. It is public because Flink requires that. */
    public static final class Probe extends ScalarFunction implements SpecializedFunction {

        private static final long serialVersionUID = 1L;

        private transient @Nullable ExpressionEvaluatorFactory factory;

        public int eval() {
            return 0;
        }

        @Override
        public boolean isDeterministic() {
            return false;
        }

        @Override
        public UserDefinedFunction specialize(SpecializedContext context) {
            factory = context;
            return this;
        }
    }
}
