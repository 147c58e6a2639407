package io.flinkmerge.internal.types;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;

/**
 * What a job's configuration says. Under the automatic runtime mode a job is neither batch nor
 * streaming until it runs.
 */
public final class JobSettings {

    private JobSettings() {}

    public static boolean isBatch(ReadableConfig config) {
        return config.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH;
    }

    public static boolean isStreaming(ReadableConfig config) {
        return config.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.STREAMING;
    }

    public static boolean isCheckpointing(ReadableConfig config) {
        return config.getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
                .filter(interval -> interval.toMillis() > 0)
                .isPresent();
    }
}
