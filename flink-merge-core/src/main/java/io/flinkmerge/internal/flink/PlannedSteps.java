package io.flinkmerge.internal.flink;

import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.operators.InputFormatOperatorFactory;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.table.runtime.operators.CodeGenOperatorFactory;
import org.apache.flink.table.runtime.operators.sink.OutputConversionOperator;
import org.apache.flink.table.runtime.operators.sink.RowKindSetter;
import org.apache.flink.table.runtime.operators.sink.StreamRecordTimestampInserter;
import org.apache.flink.table.runtime.operators.values.ValuesInputFormat;
import org.apache.flink.util.Preconditions;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows the steps that Flink's SQL planner puts ahead of a sink, by their operators' classes. */
public final class PlannedSteps {

    /** The check of constraints moves between Flink's lines, but stays within this package. */
    private static final String SINK_OPERATORS =
            StreamRecordTimestampInserter.class.getPackageName();

    private static final Pattern TIME_FIELD = Pattern.compile("rowtime field: (\\d+)");

    private PlannedSteps() {}

    /**
     * The same rows, without the check of the sink's constraints. An operator stays in its place,
     * so that the ids which Flink derives do not change.
     */
    public static <T> DataStream<T> withoutConstraints(DataStream<T> rows) {
        return new DataStream<>(
                rows.getExecutionEnvironment(), withoutConstraints(rows.getTransformation()));
    }

    /**
     * The same rows, which Flink does not copy for these steps. None keeps a row, and only one
     * changes it.
     */
    public static <T> DataStream<T> withoutCopies(DataStream<T> rows) {
        return new DataStream<>(
                rows.getExecutionEnvironment(), withoutCopies(rows.getTransformation()));
    }

    private static <T> Transformation<T> withoutCopies(Transformation<T> step) {
        return step instanceof OneInputTransformation<?, T> single
                        && precedesSink(step)
                        && operatorClass(single) != RowKindSetter.class
                ? copy(
                        single,
                        Copies.ofAllBut(Object.class, withoutCopies(step.getInputs().get(0))),
                        single.getOperatorFactory())
                : step;
    }

    private static <T> Transformation<T> withoutConstraints(Transformation<T> step) {
        if (!(step instanceof OneInputTransformation<?, T> single) || !precedesSink(step)) {
            return step;
        }
        Transformation<?> input = step.getInputs().get(0);
        return operatorClass(single) == StreamRecordTimestampInserter.class
                ? copy(single, withoutConstraints(input), single.getOperatorFactory())
                : copy(single, input, SimpleOperatorFactory.of(new StreamMap<T, T>(row -> row)));
    }

    /**
     * The position of the field for which the rows of a sink have a watermark, if they have one.
     */
    public static OptionalInt timeField(DataStream<?> rows) {
        Transformation<?> step = rows.getTransformation();
        if (!(step instanceof OneInputTransformation<?, ?> single)
                || operatorClass(single) != StreamRecordTimestampInserter.class) {
            return OptionalInt.empty();
        }
        // The operator keeps it to itself, but the planner describes it.
        Matcher field = TIME_FIELD.matcher(String.valueOf(step.getDescription()));
        Preconditions.checkState(
                field.find(), "This Flink does not say which field of a query is its time.");
        return OptionalInt.of(Integer.parseInt(field.group(1)));
    }

    /**
     * Whether this is a stateless step between a query and one sink, which nothing else reads. The
     * step that makes a DataStream of a query is not: the job has it already.
     */
    static boolean precedesSink(Transformation<?> step) {
        return step instanceof OneInputTransformation<?, ?> single
                && single.getStateKeySelector() == null
                && operatorClass(single) != OutputConversionOperator.class
                && operatorClass(single).getPackageName().startsWith(SINK_OPERATORS);
    }

    /** Whether the step's rows are spelled out in the statement. */
    static boolean isConstant(Transformation<?> step) {
        if (step instanceof LegacySourceTransformation<?> source) {
            return source.getOperatorFactory() instanceof InputFormatOperatorFactory<?> factory
                    && ValuesInputFormat.class.isInstance(factory.getInputFormat());
        }
        boolean passesRowsOn =
                step instanceof UnionTransformation
                        || (step instanceof OneInputTransformation<?, ?> single
                                && single.getOperatorFactory() instanceof CodeGenOperatorFactory);
        return passesRowsOn && step.getInputs().stream().allMatch(PlannedSteps::isConstant);
    }

    static <T> Transformation<T> copy(
            OneInputTransformation<?, T> step,
            Transformation<?> input,
            StreamOperatorFactory<T> operator) {
        Transformation<T> copy =
                new OneInputTransformation<>(
                        input,
                        step.getName(),
                        operator,
                        step.getOutputType(),
                        step.getParallelism(),
                        step.isParallelismConfigured());
        copy.setDescription(step.getDescription());
        copy.setUid(step.getUid());
        return copy;
    }

    private static Class<?> operatorClass(OneInputTransformation<?, ?> step) {
        return step.getOperatorFactory() instanceof SimpleOperatorFactory<?> factory
                ? factory.getOperator().getClass()
                : Object.class;
    }
}
