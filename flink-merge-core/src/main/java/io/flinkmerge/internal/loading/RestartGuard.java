package io.flinkmerge.internal.loading;

import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.spec.CheckedSpec;

import org.apache.flink.api.common.functions.RuntimeContext;

import java.io.IOException;
import java.util.OptionalLong;

/**
 * Fails a restart that would read the job's own output back from the target, and so apply events
 * twice. That can happen only where the merge has had to write before a checkpoint held what it
 * read: in batch mode, without checkpoints, and at the end of input.
 */
public final class RestartGuard {

    private static final long NO_CHECKPOINT = 0;

    private final RuntimeContext context;
    private final String name;
    private final boolean guards;
    private final boolean looksUp;
    private long lastCheckpoint;
    private long reported = Long.MIN_VALUE;

    /**
     * Opens the guard of a task.
     *
     * @param mergeId the same for all the tasks of one merge
     * @param guards whether the merge reads the rows that it writes, and a replay would harm them
     */
    public RestartGuard(
            CheckedSpec spec,
            RuntimeContext context,
            String mergeId,
            boolean guards,
            OptionalLong restoredFrom) {
        this.context = context;
        this.name = "flink-merge:early-writes:" + mergeId;
        this.guards = guards;
        this.looksUp = spec.looksUp();
        this.lastCheckpoint = restoredFrom.orElse(NO_CHECKPOINT);
    }

    /** False if the job may write at any time, since reading its own output does no harm. */
    boolean isNeeded() {
        return guards;
    }

    /** To be called by a task that is about to read the target. */
    public void checkRestart() throws IOException {
        if (guards
                && context.getTaskInfo().getAttemptNumber() > 0
                && Tasks.raiseJobWide(context, name, Long.MIN_VALUE) >= lastCheckpoint) {
            throw Tasks.fatal(
                    String.format(
                            "The job failed after it had begun to write, and no checkpoint holds its %s."
                                    + " A restart would read its own output back and apply events twice."
                                    + " The target holds a part of this run: restore the target before you"
                                    + " run the job again, or write to one that commits all or nothing.",
                            looksUp ? "lookups, which take the place of the preload" : "preload"));
        }
    }

    /** To be called on finding a savepoint that was taken during the preload, without a stop. */
    void refuseSavepointOfPreload() {
        if (guards) {
            throw Tasks.fatal(
                    "The savepoint was taken during the preload, and its job may have gone on to write."
                            + " Scanning the target again would then apply events twice. Restore a later"
                            + " snapshot, or if that job wrote nothing, start without one.");
        }
    }

    /** The id of the last checkpoint that the task has begun, or was restored from. */
    public long lastCheckpoint() {
        return lastCheckpoint;
    }

    public void checkpointStarted(long id) {
        lastCheckpoint = id;
    }

    /** To be called before writing a row that was read, if no checkpoint holds the reading. */
    public void beforeEarlyWrite() throws IOException {
        if (guards && reported < lastCheckpoint) {
            reported = lastCheckpoint;
            Tasks.raiseJobWide(context, name, lastCheckpoint);
        }
    }
}
