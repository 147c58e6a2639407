package io.flinkmerge.table.internal.flink;

import org.apache.flink.api.dag.Transformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.table.connector.ProviderContext;

import java.util.List;
import java.util.Optional;

/** Gives a connector's operators uids that do not depend on the rest of the job. */
public record Uids(String prefix) implements ProviderContext {

    @Override
    public Optional<String> generateUid(String name) {
        return Optional.of(prefix + ":" + name);
    }

    /** Numbers the operators after {@code input} that the connector has left without a uid. */
    public void assignBetween(DataStream<?> input, DataStreamSink<?> end) {
        assign(Wiring.operators(end.getTransformation(), input.getId()));
    }

    /** Numbers the operators behind the rows that the connector has left without a uid. */
    public void assignUpTo(DataStream<?> rows) {
        assign(Wiring.operators(rows.getTransformation(), 0));
    }

    private void assign(List<Transformation<?>> operators) {
        for (int i = 0; i < operators.size(); i++) {
            if (operators.get(i).getUid() == null) {
                operators.get(i).setUid(prefix + ":" + i);
            }
        }
    }
}
