package io.flinkmerge.launcher.flink;

import org.apache.flink.api.common.JobID;
import org.apache.flink.util.SerializedThrowable;

import org.jspecify.annotations.Nullable;

import java.time.Duration;

/**
 * How a job ended. One that neither finished nor failed was cancelled.
 *
 * @param failure may hold stand-ins for exceptions; see {@link #classOf}
 */
public record JobEnd(JobID job, boolean finished, @Nullable Throwable failure, Duration runtime) {

    /** The name of an exception's class, also if only its text came back from the cluster. */
    public static String classOf(Throwable failure) {
        return failure instanceof SerializedThrowable remote
                ? remote.getOriginalErrorClassName()
                : failure.getClass().getName();
    }
}
