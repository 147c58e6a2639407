package io.flinkmerge.table.internal.delegate;

import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;
import org.apache.flink.table.connector.ProviderContext;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * Gives a connector's operators uids that do not depend on the rest of the job.
 *
 * <p>Uses Flink's internal API: the graph of {@link Transformation}s.
 */
record Uids(String prefix) implements ProviderContext {

    @Override
    public Optional<String> generateUid(String name) {
        return Optional.of(prefix + ":" + name);
    }

    /** The operators that lead to {@code last} and were created after {@code start}, in order. */
    static List<Transformation<?>> operators(Transformation<?> last, int start) {
        return last.getTransitivePredecessors().stream()
                .filter(step -> step.getId() > start && step instanceof PhysicalTransformation)
                .distinct()
                .sorted(Comparator.comparingInt(Transformation::getId))
                .toList();
    }

    /** Numbers the operators after {@code input} that the connector has left without a uid. */
    void assignBetween(Transformation<?> input, Transformation<?> last) {
        assign(operators(last, input.getId()));
    }

    /** Numbers the operators up to {@code last} that the connector has left without a uid. */
    void assignUpTo(Transformation<?> last) {
        assign(operators(last, 0));
    }

    private void assign(List<Transformation<?>> operators) {
        for (int i = 0; i < operators.size(); i++) {
            if (operators.get(i).getUid() == null) {
                operators.get(i).setUid(prefix + ":" + i);
            }
        }
    }
}
