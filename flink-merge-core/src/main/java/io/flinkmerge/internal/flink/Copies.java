package io.flinkmerge.internal.flink;

import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.SourceTransformationWrapper;

/**
 * Spares the deep copy that Flink makes of each record between chained operators, unless object
 * reuse is on. The copy is made by the serializer of the reading operator's input, so that gets
 * another. No operator or edge changes.
 */
public final class Copies {

    private Copies() {}

    /** For an operator that neither changes its records nor keeps them. */
    public static <T> DataStream<T> ofNone(DataStream<T> records) {
        return ofAllBut(Object.class, records);
    }

    /** For any operator, if no one changes the records of the given class. */
    public static <T> DataStream<T> ofAllBut(Class<?> shared, DataStream<T> records) {
        return new DataStream<>(
                records.getExecutionEnvironment(), ofAllBut(shared, records.getTransformation()));
    }

    static <T> Transformation<T> ofAllBut(Class<?> shared, Transformation<T> records) {
        // This is the one step of Flink's that only passes its input on, and can have another type.
        Transformation<T> view = new SourceTransformationWrapper<>(records);
        view.setParallelism(records.getParallelism(), records.isParallelismConfigured());
        view.setOutputType(new SharingTypeInfo<>(records.getOutputType(), shared));
        return view;
    }
}
