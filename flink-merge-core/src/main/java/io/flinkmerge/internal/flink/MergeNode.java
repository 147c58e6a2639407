package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.core.memory.ManagedMemoryUseCase;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.MultipleConnectedStreams;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.KeyedMultipleInputTransformation;

import org.jspecify.annotations.Nullable;

import java.util.stream.Stream;

/** The merge operator in a job graph. Inputs can be added after its output has been wired on. */
public final class MergeNode<T> {

    private final MergeOperatorFactory<T> factory;
    private final KeyedMultipleInputTransformation<T> merge;
    private final SingleOutputStreamOperator<T> output;

    public MergeNode(
            StreamExecutionEnvironment env,
            String name,
            Driver.Factory<T> drivers,
            TypeInformation<T> type,
            TypeInformation<Key> keyType) {
        this.factory = new MergeOperatorFactory<>(drivers);
        this.merge =
                new KeyedMultipleInputTransformation<>(
                        name, factory, type, env.getParallelism(), keyType);
        // As a default, which a batch scheduler may replace.
        merge.setParallelism(env.getParallelism(), false);
        this.output = new MultipleConnectedStreams(env).transform(merge);
        env.addOperator(merge);
    }

    /** The {@linkplain #setOwner owners} of all the merges in a job. */
    public static Stream<@Nullable Object> owners(StreamExecutionEnvironment env) {
        return env.getTransformations().stream()
                .filter(KeyedMultipleInputTransformation.class::isInstance)
                .map(each -> ((KeyedMultipleInputTransformation<?>) each).getOperatorFactory())
                .filter(MergeOperatorFactory.class::isInstance)
                .map(each -> ((MergeOperatorFactory<?>) each).owner);
    }

    /** Asks for managed memory. The weight is the least, so that no other operator goes short. */
    public void useManagedMemory() {
        merge.declareManagedMemoryUseCaseAtOperatorScope(ManagedMemoryUseCase.OPERATOR, 1);
    }

    /**
     * Has the operator sort its input itself, in the memory that Flink's sort would get. The job
     * must run in batch mode.
     *
     * @param dropsUnmatchedRows whether a preloaded row matters only if its key has an event
     */
    public void sortInput(TypeInformation<Event> events, boolean dropsUnmatchedRows) {
        StreamExecutionEnvironment env = output.getExecutionEnvironment();
        factory.sorting =
                new SortingOperator.Settings(
                        events.createSerializer(env.getConfig().getSerializerConfig()),
                        dropsUnmatchedRows);
        merge.declareManagedMemoryUseCaseAtOperatorScope(
                ManagedMemoryUseCase.OPERATOR,
                Math.max(
                        1,
                        env.getConfiguration()
                                .get(ExecutionOptions.SORTED_INPUTS_MEMORY)
                                .getMebiBytes()));
    }

    public void setOwner(Object owner) {
        factory.owner = owner;
    }

    public SingleOutputStreamOperator<T> output() {
        return output;
    }

    public int inputCount() {
        return merge.getInputs().size();
    }

    public void addInput(KeyedStream<Event, Key> input) {
        merge.addInput(input.getTransformation(), input.getKeySelector());
    }
}
