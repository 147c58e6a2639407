package io.flinkmerge.table.failure;

/** The ways in which a job is interrupted. The first two can only begin a run. */
enum Fault {
    /** The target's scan breaks half way, with events waiting for it. */
    DURING_PRELOAD,
    /** A source breaks when the merge has events, and no checkpoint holds a finished preload. */
    BEFORE_FIRST_CHECKPOINT,
    /** The target breaks in one subtask, when the merge has emitted its rows for a checkpoint. */
    DURING_CHECKPOINT,
    /** The target breaks between two rows. */
    DURING_WRITE,
    /** A source breaks while events wait for the watermark, some of them in a checkpoint. */
    WHILE_EVENTS_WAIT,
    /** A source breaks while the flush interval holds changes back. */
    WHILE_OUTPUT_IS_HELD,
    /** A source breaks, and replays only after the restored rows' time to live has passed. */
    BEFORE_A_LATE_REPLAY,
    /** The job is stopped with a savepoint, undrained, and restored at another parallelism. */
    STOP_AND_RESCALE,
    /** The job is cancelled beyond a checkpoint, and restored from it at another parallelism. */
    CANCEL_AND_RESCALE
}
