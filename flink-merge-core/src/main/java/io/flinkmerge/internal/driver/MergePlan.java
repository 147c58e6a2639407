package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.flink.Driver;
import io.flinkmerge.internal.flink.Subtask;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.loading.RestartGuard;
import io.flinkmerge.internal.loading.TargetLookup;
import io.flinkmerge.internal.output.Changelog;
import io.flinkmerge.internal.output.OutputSpec;
import io.flinkmerge.internal.partial.HeldEvents;
import io.flinkmerge.internal.partial.PartialTarget;
import io.flinkmerge.internal.processor.Expiry;
import io.flinkmerge.internal.processor.KeyProcessor;
import io.flinkmerge.internal.processor.ProcessorContext;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.InputKind;
import io.flinkmerge.internal.spec.JobRules;

import org.apache.flink.api.common.functions.RuntimeContext;

import org.jspecify.annotations.Nullable;

import java.util.OptionalLong;
import java.util.UUID;

/** All that the subtasks of a merge need to know. It grows while the job is being built. */
public final class MergePlan<T> implements Driver.Factory<T> {

    private static final long serialVersionUID = 1L;

    /** Where state gets its first rows from. */
    public enum Preload {
        NONE,
        /** From the target, where a restart could meet the job's own output. */
        TARGET,
        OTHER
    }

    final CheckedSpec spec;
    final OutputSpec<T> output;
    final Preload preload;
    Partitioning partitioning = Partitioning.PRIMARY_KEY;
    @Nullable TargetLookup<?, ?> lookup;
    @Nullable PartialTarget partial;

    private final String id = UUID.randomUUID().toString();
    private int eventInputs;
    private boolean matchesRows;

    public MergePlan(CheckedSpec spec, OutputSpec<T> output, Preload preload) {
        this.spec = spec;
        this.output = output;
        this.preload = preload;
    }

    public CheckedSpec spec() {
        return spec;
    }

    public void addEventInput(InputKind kind) {
        eventInputs++;
        matchesRows |= kind == InputKind.CHANGES_BY_ROW || kind == InputKind.UNKNOWN;
    }

    /** Adds the only input, whose events carry the hash of the stream's own key. */
    public void addPartitionedInput(InputKind kind) {
        addEventInput(kind);
        partitioning = Partitioning.STREAM_KEY;
    }

    public void lookUpIn(TargetLookup<?, ?> target) {
        lookup = target;
    }

    public void writeTo(PartialTarget target) {
        partial = target;
    }

    public @Nullable TargetLookup<?, ?> lookup() {
        return lookup;
    }

    public RestartGuard restartGuard(RuntimeContext context, OptionalLong restoredFrom) {
        boolean readsTarget = preload == Preload.TARGET || lookup != null;
        // Replayed over a later row, a retraction would equal none, and so act by key.
        boolean isSafeToReplay = spec.isSafeToReplay() && !(matchesRows && lookup != null);
        return new RestartGuard(
                spec,
                value -> Tasks.raiseJobWide(context, "flink-merge:early-writes:" + id, value),
                context.getTaskInfo().getAttemptNumber(),
                readsTarget && !isSafeToReplay,
                restoredFrom);
    }

    @Override
    public boolean preloads() {
        return preload != Preload.NONE;
    }

    @Override
    public int eventInputs() {
        return eventInputs;
    }

    @Override
    public Driver open(Subtask<T> subtask) throws Exception {
        if (subtask.isBatch()) {
            return new BatchDriver(this, subtask);
        }
        new JobRules(spec, output.mode()).checkStreaming();
        return new StreamingDriver(this, subtask);
    }

    /** Opens the processor of an operator's subtask, whose rows a refused write may replace. */
    KeyProcessor openProcessor(
            Subtask<T> subtask,
            Expiry expiry,
            boolean resumed,
            ProcessorContext context,
            KeyProcessor.Rows rows)
            throws Exception {
        RuntimeContext runtime = subtask.context();
        KeyProcessor processor =
                new KeyProcessor(
                        spec,
                        runtime,
                        expiry,
                        new Changelog(
                                output, runtime.getUserCodeClassLoader(), subtask::emit, resumed),
                        output.withRejects() ? subtask::reject : null,
                        context);
        if (partial != null) {
            processor.writeTo(
                    partial,
                    rows,
                    HeldEvents.in(subtask.backend(), spec),
                    subtask.time(),
                    runtime.getUserCodeClassLoader());
        }
        return processor;
    }
}
