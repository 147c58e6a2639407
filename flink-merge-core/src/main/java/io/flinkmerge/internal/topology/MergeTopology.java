package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.output.OutputSpec;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.SerializerTypeInfo;
import io.flinkmerge.internal.topology.EncodeOperator.Content;
import io.flinkmerge.internal.types.Names;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.MultipleConnectedStreams;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.transformations.KeyedMultipleInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;

import org.jspecify.annotations.Nullable;

import java.util.stream.Stream;

/**
 * The merge's part of a job: an encoder on each input, one shuffle, and one operator. Inputs can be
 * added after the output has been wired on, which is how the INSERTs of a statement set share it.
 *
 * <p>Uses Flink's internal API: {@link KeyedMultipleInputTransformation}, {@link
 * PartitionTransformation}, and the environment's list of transformations.
 */
public final class MergeTopology<T> {

    private static final KeySelector<Event, Key> KEY = Event::key;

    private final StreamExecutionEnvironment env;
    private final CheckedSpec spec;
    private final String name;
    private final MergeOperatorFactory<T> factory;
    private final KeyedMultipleInputTransformation<T> merge;
    private final SingleOutputStreamOperator<T> output;

    /** The target of a batch MERGE, which is connected when its one source is known. */
    private @Nullable DataStream<Event> unfilteredPreload;

    /**
     * The rows that state starts with.
     *
     * @param rows a bounded changelog, of which the last record of each key wins
     */
    public record InitialRows<P>(DataStream<P> rows, EventReader<P> reader) {}

    public MergeTopology(
            StreamExecutionEnvironment env,
            CheckedSpec spec,
            OutputSpec<T> format,
            String name,
            @Nullable String uid,
            @Nullable InitialRows<?> preload) {
        this.env = env;
        this.spec = spec;
        this.name = name;
        checkEnvironment(env.getConfiguration(), preload != null);
        this.factory = new MergeOperatorFactory<>(spec, format, preload != null);
        this.merge =
                new KeyedMultipleInputTransformation<>(
                        name,
                        factory,
                        format.type(),
                        env.getParallelism(),
                        false,
                        SerializerTypeInfo.keys(spec));
        this.output = new MultipleConnectedStreams(env).transform(merge);
        if (uid != null) {
            merge.setUid(uid);
        }
        env.addOperator(merge);
        DataStream<Event> rows = preload == null ? null : encodePreload(preload);
        boolean batch =
                env.getConfiguration().get(ExecutionOptions.RUNTIME_MODE)
                        == RuntimeExecutionMode.BATCH;
        if (batch && UntouchedRowFilter.suits(spec)) {
            unfilteredPreload = rows;
        } else if (rows != null) {
            connect(byKey(rows));
        }
    }

    /** The objects of the given class that {@linkplain #setOwner own} a merge in this job. */
    public static <O> Stream<O> owners(StreamExecutionEnvironment env, Class<O> type) {
        return env.getTransformations().stream()
                .filter(KeyedMultipleInputTransformation.class::isInstance)
                .map(each -> ((KeyedMultipleInputTransformation<?>) each).getOperatorFactory())
                .filter(MergeOperatorFactory.class::isInstance)
                .map(each -> ((MergeOperatorFactory<?>) each).owner)
                .filter(type::isInstance)
                .map(type::cast);
    }

    public void setOwner(Object owner) {
        factory.owner = owner;
    }

    public SingleOutputStreamOperator<T> output() {
        return output;
    }

    /** Adds an input, and shuffles it by the primary key in place of any shuffle it asked for. */
    public <I> void addEvents(DataStream<I> events, EventReader<I> reader) {
        factory.addEventInput();
        DataStream<Event> encoded = encode(unkeyed(events), reader, Content.EVENTS, null);
        if (unfilteredPreload != null) {
            connect(byKey(touchedBy(encoded, unfilteredPreload)));
        }
        connect(byKey(encoded));
    }

    /** Adds the only input, which stays where it is if it is partitioned already. */
    public <I> void addOnlyEvents(DataStream<I> events, EventReader<I> reader) {
        if (factory.preloads()
                || !(events instanceof KeyedStream<I, ?> keyed)
                || !isInPlace(keyed)) {
            addEvents(events, reader);
            return;
        }
        factory.addPartitionedInput();
        DataStream<Event> encoded =
                encode(unkeyed(keyed), reader, Content.EVENTS, keyed.getKeySelector());
        connect(
                DataStreamUtils.reinterpretAsKeyedStream(
                        encoded, KEY, SerializerTypeInfo.keys(spec)));
        merge.setParallelism(encoded.getParallelism(), false);
    }

    private <P> DataStream<Event> encodePreload(InitialRows<P> preload) {
        return encode(unkeyed(preload.rows()), preload.reader(), Content.PRELOAD, null);
    }

    private DataStream<Event> touchedBy(DataStream<Event> events, DataStream<Event> rows) {
        // Partitioned by key but not keyed, which would make Flink sort them.
        DataStream<Event> touched =
                new DataStream<>(env, byKey(events).getTransformation())
                        .connect(new DataStream<>(env, byKey(rows).getTransformation()))
                        .transform(
                                name + ": touched rows", rows.getType(), new UntouchedRowFilter());
        if (merge.getUid() != null) {
            touched.getTransformation().setUid(merge.getUid() + ":touched-rows");
        }
        return touched;
    }

    private KeyedStream<Event, Key> byKey(DataStream<Event> events) {
        return events.keyBy(KEY, SerializerTypeInfo.keys(spec));
    }

    private <I> DataStream<Event> encode(
            DataStream<I> input,
            EventReader<I> reader,
            Content content,
            @Nullable KeySelector<I, ?> partitionedBy) {
        DataStream<Event> encoded =
                input.transform(
                        name + (content == Content.PRELOAD ? ": preload" : ": events"),
                        SerializerTypeInfo.events(spec),
                        new EncodeOperator<>(spec, reader, content, partitionedBy));
        // At another parallelism Flink would deal the records out, and lose each key's order.
        Transformation<I> upstream = input.getTransformation();
        encoded.getTransformation()
                .setParallelism(upstream.getParallelism(), upstream.isParallelismConfigured());
        // Flink restores a chain only if all or none of it had finished, so the uids go together.
        if (merge.getUid() != null && upstream.getUid() != null) {
            String place = ":input-" + merge.getInputs().size() + ":";
            encoded.getTransformation().setUid(merge.getUid() + place + upstream.getUid());
        }
        return encoded;
    }

    private void connect(KeyedStream<Event, Key> input) {
        merge.addInput(input.getTransformation(), KEY);
    }

    @SuppressWarnings("unchecked")
    private <I> DataStream<I> unkeyed(DataStream<I> stream) {
        return stream instanceof KeyedStream
                ? new DataStream<>(
                        env, (Transformation<I>) stream.getTransformation().getInputs().get(0))
                : stream;
    }

    /** Whether the stream was declared to be keyed, as opposed to asking for a shuffle. */
    private static boolean isInPlace(KeyedStream<?, ?> keyed) {
        return keyed.getTransformation() instanceof PartitionTransformation<?> partition
                && partition.getPartitioner() instanceof ForwardPartitioner;
    }

    private static void checkEnvironment(ReadableConfig config, boolean preloads) {
        boolean streaming =
                config.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.STREAMING;
        if (!streaming && !config.get(ExecutionOptions.SORT_INPUTS)) {
            throw Names.invalid(
                    ExecutionOptions.SORT_INPUTS.key(),
                    false,
                    "a merge in batch mode needs its input sorted. Remove the setting.");
        }
        ConfigOption<Boolean> afterFinish =
                CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH;
        if (streaming
                && preloads
                && MergeOperatorFactory.isCheckpointing(config)
                && !config.get(afterFinish)) {
            throw Names.invalid(
                    afterFinish.key(),
                    false,
                    "no checkpoint could follow the preload, so nothing would be written. Remove the"
                            + " setting, or set 'merge.preload' = 'never'.");
        }
    }
}
