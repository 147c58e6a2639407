package io.flinkmerge.launcher;

import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.NettyShuffleEnvironmentOptions;
import org.apache.flink.configuration.ResourceManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.runtime.metrics.MetricRegistryConfiguration;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.ReporterSetup;
import org.apache.flink.runtime.metrics.filter.ReporterFilter;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A Flink cluster inside this process, reachable over loopback only.
 *
 * <p>Uses Flink's internal API: {@link MiniCluster} and its metric registry.
 */
final class LocalCluster extends MiniCluster {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int MIN_SLOTS = 16;

    /** An upper limit: sorters, hash tables and RocksDB allocate it as they need it. */
    private static final MemorySize MANAGED_MEMORY_PER_SLOT = MemorySize.ofMebiBytes(256);

    private final MergeMetrics metrics = new MergeMetrics();

    /** The given options override the defaults, but not the addresses. */
    LocalCluster(Configuration options, Path workFolder) {
        super(configure(options, workFolder));
    }

    private static MiniClusterConfiguration configure(Configuration options, Path workFolder) {
        int slots =
                options.getOptional(TaskManagerOptions.NUM_TASK_SLOTS)
                        .orElse(Math.max(MIN_SLOTS, Runtime.getRuntime().availableProcessors()));
        Configuration config = new Configuration();
        config.set(TaskManagerOptions.MANAGED_MEMORY_SIZE, MANAGED_MEMORY_PER_SLOT.multiply(slots));
        // The default of 512 for each batch subtask would exhaust the network memory at once.
        config.set(NettyShuffleEnvironmentOptions.NETWORK_SORT_SHUFFLE_MIN_BUFFERS, 32);
        // No more slots will come, so a job that needs more fails now and not in five minutes.
        config.set(
                ResourceManagerOptions.STANDALONE_CLUSTER_STARTUP_PERIOD_TIME,
                Duration.ofSeconds(10));
        // Turning checkpoints on would otherwise restart a failing job for ever, and silently.
        config.set(RestartStrategyOptions.RESTART_STRATEGY, "none");
        config.set(
                CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                "file:" + workFolder.resolve("checkpoints"));
        config.set(WebOptions.SUBMIT_ENABLE, false);
        config.addAll(options);

        config.set(RestOptions.ADDRESS, LOOPBACK);
        config.set(RestOptions.BIND_ADDRESS, LOOPBACK);
        config.set(JobManagerOptions.BIND_HOST, LOOPBACK);
        config.set(TaskManagerOptions.HOST, LOOPBACK);
        config.set(TaskManagerOptions.BIND_HOST, LOOPBACK);
        return new MiniClusterConfiguration.Builder()
                .setConfiguration(config)
                .setCommonBindAddress(LOOPBACK)
                .setNumSlotsPerTaskManager(slots)
                .withRandomPorts()
                .build();
    }

    @Override
    protected MetricRegistryImpl createMetricRegistry(Configuration config, long maxMessageSize) {
        return new MetricRegistryImpl(
                MetricRegistryConfiguration.fromConfiguration(config, maxMessageSize),
                List.of(
                        new ReporterSetup(
                                "launcher",
                                new MetricConfig(),
                                metrics,
                                ReporterFilter.getNoOpFilter(),
                                Map.of())));
    }

    MergeMetrics metrics() {
        return metrics;
    }

    URI dashboard() {
        return getRestAddress().join();
    }

    /** The options that send a session's jobs to this cluster. */
    Configuration clientOptions() {
        return new Configuration(getConfiguration())
                .set(DeploymentOptions.TARGET, "remote")
                .set(RestOptions.PORT, dashboard().getPort());
    }
}
