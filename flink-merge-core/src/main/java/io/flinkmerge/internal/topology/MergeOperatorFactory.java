package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.output.OutputSpec;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.JobRules;

import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.tasks.StreamTask;

import org.jspecify.annotations.Nullable;

/**
 * Makes the streaming or the batch operator, as the job turns out to run.
 *
 * <p>Uses Flink's internal API: the task's {@link JobType}, which is the only place that says how
 * the automatic runtime mode was resolved.
 */
public final class MergeOperatorFactory<T> extends AbstractStreamOperatorFactory<T> {

    private static final long serialVersionUID = 1L;

    private final CheckedSpec spec;
    private final OutputSpec<T> format;
    private final boolean preloads;
    private int inputCount;
    private Partitioning partitioning = Partitioning.PRIMARY_KEY;

    /** What built this part of the job, for later INSERTs of a statement set to find. */
    transient @Nullable Object owner;

    public MergeOperatorFactory(CheckedSpec spec, OutputSpec<T> format, boolean preloads) {
        this.spec = spec;
        this.format = format;
        this.preloads = preloads;
        this.inputCount = preloads ? 1 : 0;
        // Flink would otherwise chain it behind a single forward input, as a one-input operator.
        setChainingStrategy(ChainingStrategy.HEAD);
    }

    static boolean isBatch(StreamTask<?, ?> task) {
        return task.getEnvironment().getJobType() == JobType.BATCH;
    }

    static boolean isCheckpointing(ReadableConfig config) {
        return config.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                .filter(interval -> interval.toMillis() > 0)
                .isPresent();
    }

    public void addEventInput() {
        inputCount++;
    }

    /** Adds the only input, whose events carry the hash of the stream's own key. */
    void addPartitionedInput() {
        addEventInput();
        partitioning = Partitioning.STREAM_KEY;
    }

    Partitioning partitioning() {
        return partitioning;
    }

    CheckedSpec spec() {
        return spec;
    }

    OutputSpec<T> format() {
        return format;
    }

    boolean preloads() {
        return preloads;
    }

    int inputCount() {
        return inputCount;
    }

    @Override
    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    public <O extends StreamOperator<T>> O createStreamOperator(
            StreamOperatorParameters<T> parameters) {
        if (isBatch(parameters.getContainingTask())) {
            return (O) new BatchMergeOperator<>(parameters, this);
        }
        new JobRules(spec, format.mode()).checkStreaming();
        return (O) new StreamingMergeOperator<>(parameters, this);
    }

    @Override
    @SuppressWarnings("rawtypes") // Flink declares it so.
    public Class<? extends StreamOperator> getStreamOperatorClass(ClassLoader classLoader) {
        return MergeOperator.class;
    }
}
