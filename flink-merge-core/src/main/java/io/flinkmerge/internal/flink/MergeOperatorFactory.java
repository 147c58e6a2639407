package io.flinkmerge.internal.flink;

import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.OperatorAttributes;
import org.apache.flink.streaming.api.operators.OperatorAttributesBuilder;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;

import org.jspecify.annotations.Nullable;

/** Makes the operator of each subtask. */
public final class MergeOperatorFactory<T> extends AbstractStreamOperatorFactory<T> {

    private static final long serialVersionUID = 1L;

    private final Driver.Factory<T> drivers;

    /** What built this part of the job, for later INSERTs of a statement set to find. */
    transient @Nullable Object owner;

    /** Null unless the operator sorts its input. */
    SortingOperator.@Nullable Settings sorting;

    public MergeOperatorFactory(Driver.Factory<T> drivers) {
        this.drivers = drivers;
        // Flink would otherwise chain it behind a single forward input, as a one-input operator.
        setChainingStrategy(ChainingStrategy.HEAD);
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <O extends StreamOperator<T>> O createStreamOperator(
            StreamOperatorParameters<T> parameters) {
        return (O)
                (sorting == null
                        ? new MergeOperator<>(parameters, drivers)
                        : new SortingOperator<>(parameters, drivers, sorting));
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink declares it so.
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader classLoader) {
        return sorting == null ? MergeOperator.class : SortingOperator.class;
    }

    @Override
    public OperatorAttributes getOperatorAttributes() {
        return new OperatorAttributesBuilder().setInternalSorterSupported(sorting != null).build();
    }
}
