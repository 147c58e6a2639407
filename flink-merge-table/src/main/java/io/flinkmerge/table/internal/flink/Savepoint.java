package io.flinkmerge.table.internal.flink;

import org.apache.flink.api.dag.Transformation;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.transformations.PhysicalTransformation;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * The operators of the savepoint or checkpoint that a job is to start from. Flink restores one only
 * into a graph of much the same shape, so planning follows it where a new job would have a choice.
 */
public final class Savepoint {

    private static final Logger LOG = LoggerFactory.getLogger(Savepoint.class);

    /** Null if the savepoint cannot be read from here. */
    private final @Nullable Collection<OperatorState> operators;

    private Savepoint(@Nullable Collection<OperatorState> operators) {
        this.operators = operators;
    }

    /** The savepoint that the settings name. Without one, the result has no operators. */
    public static Savepoint of(ReadableConfig settings, ClassLoader classLoader) {
        String path = settings.getOptional(StateRecoveryOptions.SAVEPOINT_PATH).orElse("");
        try {
            return new Savepoint(path.isBlank() ? List.of() : read(path, classLoader));
        } catch (IOException | RuntimeException e) {
            LOG.info("The savepoint cannot be read where the job is planned.", e);
            return new Savepoint(null);
        }
    }

    private static Collection<OperatorState> read(String path, ClassLoader classLoader)
            throws IOException {
        CompletedCheckpointStorageLocation location =
                AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path);

        try (DataInputStream in =
                new DataInputStream(
                        new BufferedInputStream(location.getMetadataHandle().openInputStream()))) {
            return Checkpoints.loadCheckpointMetadata(
                            in, classLoader, location.getExternalPointer())
                    .getOperatorStates();
        }
    }

    public boolean isUnreadable() {
        return operators == null;
    }

    public boolean has(String uid) {
        return find(uid).isPresent();
    }

    /** Always false for a savepoint of Flink 1.20, which holds only the hashes of uids. */
    public boolean hasUidStartingWith(String prefix) {
        return operators != null
                && operators.stream()
                        .anyMatch(
                                operator ->
                                        Compatibility.uidOf(operator)
                                                .orElse("")
                                                .startsWith(prefix));
    }

    /**
     * Lets a sink be rescaled from or to a parallelism of 1. There its committer, which has a
     * maximum parallelism of 1, joins the writer's chain and is saved with the writer's maximum.
     */
    public void fitCommitters(DataStream<?> input, DataStreamSink<?> end) {
        for (Transformation<?> operator :
                Wiring.operators(end.getTransformation(), input.getId())) {
            Optional<OperatorState> saved =
                    Optional.ofNullable(operator.getUid()).flatMap(this::find);
            if (saved.isPresent() && operator.getMaxParallelism() == 1) {
                operator.setMaxParallelism(saved.get().getMaxParallelism());
                ((PhysicalTransformation<?>) operator).setChainingStrategy(ChainingStrategy.HEAD);
            }
        }
    }

    private Optional<OperatorState> find(String uid) {
        OperatorID id = Compatibility.operatorId(uid);
        return operators == null
                ? Optional.empty()
                : operators.stream()
                        .filter(operator -> operator.getOperatorID().equals(id))
                        .findAny();
    }
}
