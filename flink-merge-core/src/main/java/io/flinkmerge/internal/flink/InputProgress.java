package io.flinkmerge.internal.flink;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.runtime.metrics.groups.InternalOperatorMetricGroup;
import org.apache.flink.runtime.metrics.groups.TaskIOMetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;

/**
 * Tells a record that is not coming from one that is stuck behind others. The clock cannot: under
 * backpressure a record may queue for minutes. So this goes by the task's own measure of when it
 * had nothing to read.
 */
public final class InputProgress {

    /** A task that is never idle has read all that was queued once it has read so many records. */
    private static final long MAX_QUEUED_RECORDS = 100_000;

    /** After a restart a task is idle while those upstream are still restoring. */
    private static final long RESTART_MILLIS = 10_000;

    private final TaskIOMetricGroup task;
    private final Counter records;
    private final boolean readsNetwork;
    private final long trustedFrom;
    private long sampledAt;
    private long idleMillis;
    private long blockedMillis;
    private long recordCount;
    private long caughtUpTo = Long.MIN_VALUE;

    private InputProgress(RuntimeContext context, boolean readsNetwork, boolean resumed, long now) {
        this.task = taskOf(context);
        this.records = context.getMetricGroup().getIOMetricGroup().getNumRecordsInCounter();
        this.readsNetwork = readsNetwork;
        this.trustedFrom = resumed && readsNetwork ? now + RESTART_MILLIS : Long.MIN_VALUE;
        sample(now);
    }

    /** For an operator that may be chained to a source. */
    public static InputProgress of(AbstractStreamOperator<?> operator, long now) {
        boolean readsNetwork =
                operator.getContainingTask().getEnvironment().getAllInputGates().length > 0;
        return new InputProgress(operator.getRuntimeContext(), readsNetwork, false, now);
    }

    /**
     * For an operator behind a shuffle. In a test harness, which is no task, nothing ever queues.
     */
    public static InputProgress behindShuffle(RuntimeContext context, boolean resumed, long now) {
        return new InputProgress(
                context, taskOf(context).getTaskInitializationDuration() > 0, resumed, now);
    }

    /** The latest time by which all that had been sent has been read. Ask now and then. */
    public long caughtUpTo(long now) {
        boolean wasBlocked = task.getAccumulatedBackPressuredTimeMs() > blockedMillis;
        if (!readsNetwork && !wasBlocked) {
            caughtUpTo = now;
        } else if (task.getIdleTimeMsPerSecond().getAccumulatedCount() > idleMillis
                || records.getCount() - recordCount >= MAX_QUEUED_RECORDS) {
            caughtUpTo = sampledAt;
        } else {
            blockedMillis = task.getAccumulatedBackPressuredTimeMs();
            return trusted();
        }
        sample(now);
        return trusted();
    }

    private long trusted() {
        return caughtUpTo >= trustedFrom ? caughtUpTo : Long.MIN_VALUE;
    }

    private void sample(long now) {
        sampledAt = now;
        idleMillis = task.getIdleTimeMsPerSecond().getAccumulatedCount();
        blockedMillis = task.getAccumulatedBackPressuredTimeMs();
        recordCount = records.getCount();
    }

    private static TaskIOMetricGroup taskOf(RuntimeContext context) {
        return ((InternalOperatorMetricGroup) context.getMetricGroup()).getTaskIOMetricGroup();
    }
}
