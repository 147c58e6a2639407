package io.flinkmerge.launcher.flink;

import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.JobStatus;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.ExternalizedCheckpointRetention;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.configuration.NettyShuffleEnvironmentOptions;
import org.apache.flink.configuration.ResourceManagerOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.WebOptions;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.reporter.MetricReporter;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.metrics.MetricRegistryConfiguration;
import org.apache.flink.runtime.metrics.MetricRegistryImpl;
import org.apache.flink.runtime.metrics.ReporterSetup;
import org.apache.flink.runtime.metrics.filter.ReporterFilter;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

import org.apache.logging.log4j.core.LogEvent;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** A Flink cluster inside this process, reachable over loopback only. */
public final class LocalCluster implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalCluster.class);
    private static final String LOOPBACK = "127.0.0.1";
    private static final int MIN_SLOTS = 16;

    /** An upper limit: sorters, hash tables and RocksDB allocate it as they need it. */
    private static final MemorySize MANAGED_MEMORY_PER_SLOT = MemorySize.ofMebiBytes(256);

    private final MiniCluster cluster;
    private final LogListener taskManagerFailures;
    private volatile @Nullable Throwable lastFatalError;

    /** Starts the cluster. The given options override the defaults, but not the addresses. */
    public LocalCluster(Configuration options, Path workFolder, MetricReporter metrics)
            throws Exception {
        ReporterSetup reporter =
                new ReporterSetup(
                        "launcher",
                        new MetricConfig(),
                        metrics,
                        ReporterFilter.getNoOpFilter(),
                        Map.of());
        cluster =
                new MiniCluster(configure(options, workFolder)) {
                    @Override
                    protected MetricRegistryImpl createMetricRegistry(
                            Configuration config, long maxMessageSize) {
                        return new MetricRegistryImpl(
                                MetricRegistryConfiguration.fromConfiguration(
                                        config, maxMessageSize),
                                List.of(reporter));
                    }
                };
        cluster.start();
        taskManagerFailures =
                new LogListener(MiniCluster.class.getName(), this::replaceFailedTaskManager);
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
        config.set(
                CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION,
                ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION);
        // The thread pools of Hadoop and Iceberg outlive the job or session that started them.
        config.set(CoreOptions.CHECK_LEAKED_CLASSLOADER, false);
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

    /**
     * A sink that fails and then throws again as it closes, as Flink's JDBC sink does, takes its
     * TaskManager down. Its job learns only of the shutdown, and the log alone has the cause.
     */
    private void replaceFailedTaskManager(LogEvent event) {
        if (event.getThrown() != null
                && event.getMessage().getFormattedMessage().startsWith("TaskManager #")) {
            lastFatalError = event.getThrown();
            try {
                cluster.startTaskManager();
            } catch (Exception e) {
                LOG.error("No new TaskManager could be started.", e);
            }
        }
    }

    public URI dashboard() {
        return cluster.getRestAddress().join();
    }

    /** The options that send a session's jobs to this cluster. */
    public Configuration clientOptions() {
        return new Configuration(cluster.getConfiguration())
                .set(DeploymentOptions.TARGET, "remote")
                .set(RestOptions.PORT, dashboard().getPort());
    }

    public List<JobID> runningJobs() {
        return cluster.listJobs().join().stream()
                .filter(job -> !job.getJobState().isTerminalState())
                .map(JobStatusMessage::getJobId)
                .toList();
    }

    public CompletableFuture<JobStatus> status(JobID job) {
        return cluster.getJobStatus(job);
    }

    public CompletableFuture<JobEnd> end(JobID job) {
        Throwable earlier = lastFatalError;
        return cluster.requestJobResult(job)
                .thenApply(
                        result -> {
                            Throwable failure =
                                    result.getSerializedThrowable()
                                            .map(
                                                    remote ->
                                                            remote.deserializeError(
                                                                    getClass().getClassLoader()))
                                            .map(
                                                    reported ->
                                                            Objects.equals(earlier, lastFatalError)
                                                                    ? reported
                                                                    : lastFatalError)
                                            .orElse(null);
                            return new JobEnd(
                                    job,
                                    result.isSuccess(),
                                    failure,
                                    Duration.ofMillis(result.getNetRuntime()));
                        });
    }

    /** Takes a checkpoint now, and gives its path. */
    public CompletableFuture<String> checkpoint(JobID job) {
        return cluster.triggerCheckpoint(job);
    }

    public CompletableFuture<?> cancel(JobID job) {
        return cluster.cancelJob(job);
    }

    @Override
    public void close() {
        taskManagerFailures.close();
        cluster.closeAsync().join();
    }
}
