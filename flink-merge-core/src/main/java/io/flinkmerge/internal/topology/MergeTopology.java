package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.database.DatabaseTarget;
import io.flinkmerge.internal.database.DeliveryRules;
import io.flinkmerge.internal.driver.MergePlan;
import io.flinkmerge.internal.flink.Copies;
import io.flinkmerge.internal.flink.MergeNode;
import io.flinkmerge.internal.flink.OrderedUnions;
import io.flinkmerge.internal.flink.PlannedSteps;
import io.flinkmerge.internal.flink.Streams;
import io.flinkmerge.internal.loading.TargetLookup;
import io.flinkmerge.internal.outbox.OutputSpec;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.EnvironmentRules;
import io.flinkmerge.internal.state.SerializerTypeInfo;
import io.flinkmerge.internal.topology.EncodeOperator.Content;
import io.flinkmerge.internal.types.JobSettings;

import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.util.Preconditions;

import org.jspecify.annotations.Nullable;

import java.util.Objects;
import java.util.stream.Stream;

/**
 * The merge's part of a job: an encoder on each input, one shuffle, and one operator. Inputs can be
 * added after the output has been wired on, which is how the INSERTs of a statement set share it.
 */
public final class MergeTopology<T> {

    private static final KeySelector<Event, Key> KEY = Event::key;

    private final ReadableConfig config;
    private final String name;
    private final @Nullable String uid;
    private final MergePlan<T> plan;
    private final MergeNode<T> merge;

    /**
     * The rows that state starts with.
     *
     * @param rows a bounded changelog, of which the last record of each key wins
     */
    public record InitialRows<P>(
            DataStream<P> rows, EventReader<P> reader, MergePlan.Preload origin) {

        public InitialRows(DataStream<P> rows, EventReader<P> reader) {
            this(rows, reader, MergePlan.Preload.OTHER);
        }

        /** The rows of the very table that the merge writes to. */
        public static <P> InitialRows<P> ofTarget(DataStream<P> rows, EventReader<P> reader) {
            return new InitialRows<>(rows, reader, MergePlan.Preload.TARGET);
        }
    }

    public MergeTopology(
            StreamExecutionEnvironment env,
            CheckedSpec spec,
            OutputSpec<T> output,
            String name,
            @Nullable String uid,
            @Nullable InitialRows<?> preload) {
        this.config = env.getConfiguration();
        new EnvironmentRules(spec, config).checkOperator(preload != null);
        this.name = name;
        this.uid = uid;
        this.plan =
                new MergePlan<>(
                        spec, output, preload == null ? MergePlan.Preload.NONE : preload.origin());
        this.merge = new MergeNode<>(env, name, plan, output.type(), SerializerTypeInfo.keys(spec));
        if (uid != null) {
            merge.output().uid(uid);
        }
        // Under the automatic mode Flink sorts, since only it knows whether the job is a batch.
        if (JobSettings.isBatch(config)) {
            merge.sortInput(
                    SerializerTypeInfo.events(spec),
                    spec.isStatement() && !spec.actsOnUnmatchedRows());
        } else if (spec.usesManagedMemory() && JobSettings.isStreaming(config)) {
            merge.useManagedMemory();
        }
        if (preload != null) {
            merge.addInput(byKey(encodePreload(preload)));
        }
    }

    /** The objects of the given class that {@linkplain #setOwner own} a merge in this job. */
    public static <O> Stream<O> owners(StreamExecutionEnvironment env, Class<O> type) {
        return MergeNode.owners(env).filter(type::isInstance).map(type::cast);
    }

    public void setOwner(Object owner) {
        merge.setOwner(owner);
    }

    public SingleOutputStreamOperator<T> output() {
        return merge.output();
    }

    /** Has keys that state lacks read from the target. It must precede the event inputs. */
    public void lookUpIn(TargetLookup<?, ?> target) {
        Preconditions.checkState(plan.eventInputs() == 0);
        plan.lookUpIn(target);
    }

    /**
     * Has the merge write to a table from its own task, and emit no rows. It must precede the event
     * inputs.
     */
    public void writeTo(DatabaseTarget target) {
        Preconditions.checkState(plan.eventInputs() == 0);
        String job =
                config.getOptional(PipelineOptions.NAME).map(stated -> " in " + stated).orElse("");
        plan.writeTo(target, Objects.requireNonNullElse(uid, name) + job);
        target.parallelism().ifPresent(merge.output()::setParallelism);
    }

    /** Adds an input, and shuffles it by the primary key in place of any shuffle it asked for. */
    public <I> void addEvents(DataStream<I> events, EventReader<I> reader) {
        new EnvironmentRules(plan.spec(), config).checkInput(reader.input(plan.spec()));
        DeliveryRules.check(
                plan.spec(),
                reader.input(plan.spec()),
                plan.database(),
                JobSettings.isBatch(config));
        plan.addEventInput(reader.input(plan.spec()));
        merge.addInput(byKey(encode(events, reader, Content.EVENTS, null)));
    }

    /** Adds the only input, which stays where it is if it is partitioned already. */
    public <I> void addOnlyEvents(DataStream<I> events, EventReader<I> reader) {
        if (plan.preloads()
                || !(events instanceof KeyedStream<I, ?> keyed)
                || !Streams.isKeyedInPlace(keyed)) {
            addEvents(events, reader);
            return;
        }
        plan.addPartitionedInput(reader.input(plan.spec()));
        DataStream<Event> encoded = encode(keyed, reader, Content.EVENTS, keyed.getKeySelector());
        merge.addInput(Streams.keyedInPlace(encoded, KEY, SerializerTypeInfo.keys(plan.spec())));
        Streams.followParallelism(merge.output(), encoded);
    }

    private <P> DataStream<Event> encodePreload(InitialRows<P> preload) {
        return encode(preload.rows(), preload.reader(), Content.PRELOAD, null);
    }

    private KeyedStream<Event, Key> byKey(DataStream<Event> events) {
        return events.keyBy(KEY, SerializerTypeInfo.keys(plan.spec()));
    }

    private <I> DataStream<Event> encode(
            DataStream<I> stream,
            EventReader<I> reader,
            Content content,
            @Nullable KeySelector<I, ?> partitionedBy) {
        DataStream<I> input = OrderedUnions.of(Streams.withoutKeyBy(stream));
        SingleOutputStreamOperator<Event> encoded =
                Copies.ofNone(PlannedSteps.withoutCopies(input))
                        .transform(
                                name + (content == Content.PRELOAD ? ": preload" : ": events"),
                                SerializerTypeInfo.events(plan.spec()),
                                new EncodeOperator<>(
                                        plan,
                                        reader,
                                        content,
                                        Streams.isUnion(input),
                                        partitionedBy));
        // At another parallelism Flink would deal the records out, and lose each key's order.
        Streams.followParallelism(encoded, input);
        // Flink restores a chain only if all or none of it had finished, so the uids go together.
        String inputUid = Streams.uidOf(input);
        if (uid != null && inputUid != null) {
            encoded.uid(uid + ":input-" + merge.inputCount() + ":" + inputUid);
        }
        if (plan.lookup() == null || plan.preloads() || JobSettings.isStreaming(config)) {
            return encoded;
        }
        DataStream<Event> withRows =
                encoded.transform(
                        name + ": lookups", encoded.getType(), new BatchLookupOperator(plan));
        Streams.followParallelism(withRows, encoded);
        return withRows;
    }
}
