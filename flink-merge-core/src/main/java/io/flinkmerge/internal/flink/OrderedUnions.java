package io.flinkmerge.internal.flink;

import org.apache.flink.api.dag.Transformation;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.transformations.OneInputTransformation;
import org.apache.flink.streaming.api.transformations.PartitionTransformation;
import org.apache.flink.streaming.api.transformations.UnionTransformation;
import org.apache.flink.streaming.runtime.partitioner.RescalePartitioner;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

import java.util.List;

/**
 * Keeps the records of each branch of a union in order. A union has the parallelism of its first
 * branch, and Flink deals the records of a branch with another out in turn, so that a key's events
 * overtake each other. The planner also makes a union of INSERTs that list the same columns.
 *
 * <p>Only edges change, so the ids that Flink derives for operators stay as they are.
 */
public final class OrderedUnions {

    /** What the planner puts between a query and one sink. Nothing else reads from these. */
    private static final List<String> SINK_STEPS =
            List.of("ConstraintEnforcer", "StreamRecordTimestampInserter");

    private OrderedUnions() {}

    public static <T> DataStream<T> of(DataStream<T> stream) {
        Transformation<T> rewired = rewire(stream.getTransformation(), stream.getParallelism());
        return rewired.equals(stream.getTransformation())
                ? stream
                : new DataStream<>(stream.getExecutionEnvironment(), rewired);
    }

    /** The same transformation, unless it needs other edges to be read at this parallelism. */
    private static <T> Transformation<T> rewire(Transformation<T> step, int parallelism) {
        if (step instanceof UnionTransformation<T>) {
            List<Transformation<T>> branches =
                    OrderedUnions.<T>inputsOf(step).stream()
                            .map(branch -> rewireBranch(branch, parallelism))
                            .toList();
            return branches.equals(step.getInputs()) ? step : union(branches, step);
        }
        if (step instanceof OneInputTransformation<?, T> operator
                && SINK_STEPS.stream().anyMatch(step.getName()::startsWith)) {
            Transformation<Object> input = inputsOf(step).get(0);
            Transformation<Object> rewired = rewire(input, step.getParallelism());
            return rewired.equals(input) ? step : withInput(operator, rewired);
        }
        return step;
    }

    private static <T> Transformation<T> rewireBranch(Transformation<T> branch, int parallelism) {
        if (branch instanceof UnionTransformation || branch instanceof PartitionTransformation) {
            return rewire(branch, parallelism);
        }
        return branch.getParallelism() == parallelism || parallelism == 1
                ? branch
                : new PartitionTransformation<>(branch, new OneChannel<>());
    }

    private static <T> Transformation<T> union(
            List<Transformation<T>> branches, Transformation<T> like) {
        Transformation<T> union = new UnionTransformation<>(branches);
        union.setParallelism(like.getParallelism(), like.isParallelismConfigured());
        return union;
    }

    private static <T> Transformation<T> withInput(
            OneInputTransformation<?, T> operator, Transformation<Object> input) {
        Transformation<T> copy =
                new OneInputTransformation<>(
                        input,
                        operator.getName(),
                        operator.getOperatorFactory(),
                        operator.getOutputType(),
                        operator.getParallelism(),
                        operator.isParallelismConfigured());
        copy.setDescription(operator.getDescription());
        copy.setUid(operator.getUid());
        return copy;
    }

    @SuppressWarnings("unchecked")
    private static <T> List<Transformation<T>> inputsOf(Transformation<?> step) {
        return step.getInputs().stream().map(input -> (Transformation<T>) input).toList();
    }

    /** Sends all that a subtask produces to one of the subtasks that Flink connects it to. */
    private static final class OneChannel<T> extends RescalePartitioner<T> {

        private static final long serialVersionUID = 1L;

        @Override
        public int selectChannel(SerializationDelegate<StreamRecord<T>> record) {
            return 0;
        }
    }
}
