package io.flinkmerge.table.internal.flink;

import io.flinkmerge.internal.flink.Streams;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.functions.sink.legacy.DiscardingSink;
import org.apache.flink.streaming.api.operators.StreamSink;
import org.apache.flink.streaming.api.transformations.LegacySinkTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.streaming.api.transformations.SideOutputTransformation;
import org.apache.flink.streaming.api.transformations.StreamExchangeMode;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.util.OutputTag;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Ways to wire streams that the DataStream API lacks. */
public final class Wiring {

    private Wiring() {}

    /** Keeps an operator at the parallelism of its input, so that no exchange reorders rows. */
    public static <T> DataStream<T> chain(DataStream<?> input, DataStream<T> next) {
        Streams.followParallelism(next, input);
        return next;
    }

    /** Keeps a sink at the parallelism of its input. */
    public static void chain(DataStream<?> input, DataStreamSink<?> sink) {
        sink.getTransformation()
                .setParallelism(
                        input.getParallelism(),
                        input.getTransformation().isParallelismConfigured());
    }

    /**
     * Lowers the parallelism of the operators behind the rows to the limit, if that is positive.
     */
    public static void limitParallelism(DataStream<?> rows, int limit) {
        for (Transformation<?> operator : operators(rows.getTransformation(), 0)) {
            if (limit > 0 && operator.getParallelism() > limit) {
                operator.setParallelism(limit, false);
            }
        }
    }

    /** Shuffles by a hash. After a {@code keyBy}, a batch job would also sort the rows. */
    public static <T> DataStream<T> shuffle(DataStream<T> rows, KeySelector<T, Integer> hash) {
        return shuffle(rows, hash, StreamExchangeMode.UNDEFINED);
    }

    /** As {@link #shuffle}, but no row goes on until all have been produced. */
    public static <T> DataStream<T> shuffleWhenComplete(
            DataStream<T> rows, KeySelector<T, Integer> hash) {
        return shuffle(rows, hash, StreamExchangeMode.BATCH);
    }

    private static <T> DataStream<T> shuffle(
            DataStream<T> rows, KeySelector<T, Integer> hash, StreamExchangeMode mode) {
        KeyGroupStreamPartitioner<T, Integer> partitioner =
                new KeyGroupStreamPartitioner<>(
                        hash, KeyGroupRangeAssignment.DEFAULT_LOWER_BOUND_MAX_PARALLELISM);
        return new DataStream<>(
                rows.getExecutionEnvironment(),
                new PartitionTransformation<>(rows.getTransformation(), partitioner, mode));
    }

    /** Several sinks as one, since the planner runs only what a provider's result depends on. */
    public static DataStreamSink<?> combine(List<DataStreamSink<?>> sinks) {
        if (sinks.size() == 1) {
            return sinks.get(0);
        }
        return new CombinedSinks(new UnionTransformation<>(emptyOutputs(sinks, Types.VOID)));
    }

    /**
     * The same rows, as a stream that depends on the sinks too. The planner renames what a scan
     * returns and may replace its uid, and this also keeps that from the operator behind the rows.
     */
    public static <T> DataStream<T> alongside(DataStream<T> rows, List<DataStreamSink<?>> sinks) {
        List<Transformation<T>> parts = emptyOutputs(sinks, rows.getType());
        parts.add(0, rows.getTransformation());
        DataStream<T> union =
                new DataStream<>(rows.getExecutionEnvironment(), new UnionTransformation<>(parts));
        // The planner also sets the type of what it is given, which a union does not allow.
        return chain(rows, union.map(row -> row, rows.getType()));
    }

    private static <T> List<Transformation<T>> emptyOutputs(
            List<DataStreamSink<?>> sinks, TypeInformation<T> type) {
        OutputTag<T> nothing = new OutputTag<>("nothing", type);
        List<Transformation<T>> outputs = new ArrayList<>();
        sinks.forEach(
                sink ->
                        outputs.add(
                                new SideOutputTransformation<>(sink.getTransformation(), nothing)));
        return outputs;
    }

    /** The operators that lead to {@code last} and were created after {@code start}, in order. */
    static List<Transformation<?>> operators(Transformation<?> last, int start) {
        return last.getTransitivePredecessors().stream()
                .filter(step -> step.getId() > start && step instanceof PhysicalTransformation)
                .distinct()
                .sorted(Comparator.comparingInt(Transformation::getId))
                .toList();
    }

    private static final class CombinedSinks extends DataStreamSink<Void> {

        private final Transformation<Void> ends;

        CombinedSinks(Transformation<Void> ends) {
            // The superclass insists on an operator, which nothing reaches.
            super(
                    new LegacySinkTransformation<>(
                            ends, "Unused", new StreamSink<>(new DiscardingSink<>()), 1, false));
            this.ends = ends;
        }

        @Override
        public Transformation<Void> getTransformation() {
            return ends;
        }
    }
}
