package io.flinkmerge.internal.flink;

import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

import org.jspecify.annotations.Nullable;

/** Makes the operator of each subtask. */
public final class MergeOperatorFactory<T> extends AbstractStreamOperatorFactory<T> {

    private static final long serialVersionUID = 1L;

    private final Driver.Factory<T> drivers;

    /** What built this part of the job, for later INSERTs of a statement set to find. */
    transient @Nullable Object owner;

    public MergeOperatorFactory(Driver.Factory<T> drivers) {
        this.drivers = drivers;
        // Flink would otherwise chain it behind a single forward input, as a one-input operator.
        setChainingStrategy(ChainingStrategy.HEAD);
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <O extends StreamOperator<T>> O createStreamOperator(
            StreamOperatorParameters<T> parameters) {
        return (O) new MergeOperator<>(parameters, drivers);
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink declares it so.
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader classLoader) {
        return MergeOperator.class;
    }
}
