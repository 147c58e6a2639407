package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.types.JobSettings;

import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.runtime.checkpoint.CheckpointException;
import org.apache.flink.runtime.checkpoint.CheckpointFailureReason;
import org.apache.flink.runtime.execution.Environment;

/**
 * The barriers that a task cannot read while it emits a backlog after the end of its input. Their
 * checkpoints would expire and restart the job, which would then meet the same backlog. So they are
 * declined in time, for a reason that Flink does not count as a failure.
 */
public final class UnreadBarriers {

    /** Their ids are unknown, and checkpoints that failed before a restart have used some up. */
    private static final int SKIPPED_IDS = 64;

    private final Environment environment;
    private final ProcessingTimeService time;
    private final long lastRead;
    private final long period;
    private long lastDeclined;
    private long due;

    UnreadBarriers(Environment environment, ProcessingTimeService time, long lastRead) {
        this.environment = environment;
        this.time = time;
        this.lastRead = lastRead;
        this.lastDeclined = lastRead + SKIPPED_IDS;
        this.period =
                environment
                                .getJobConfiguration()
                                .get(CheckpointingOptions.CHECKPOINTING_TIMEOUT)
                                .toMillis()
                        / 2;
        this.due =
                JobSettings.isCheckpointing(environment.getJobConfiguration())
                        ? time.getCurrentProcessingTime() + period
                        : Long.MAX_VALUE;
    }

    /** To be called often. Flink ignores the ids that are not pending. */
    public void declineIfDue() {
        long now = time.getCurrentProcessingTime();
        if (now >= due) {
            due = now + period;
            lastDeclined++;
            CheckpointException closing =
                    new CheckpointException(
                            CheckpointFailureReason.CHECKPOINT_DECLINED_TASK_CLOSING);
            for (long id = lastRead + 1; id <= lastDeclined; id++) {
                environment.declineCheckpoint(id, closing);
            }
        }
    }
}
