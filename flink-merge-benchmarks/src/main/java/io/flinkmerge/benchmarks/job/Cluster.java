package io.flinkmerge.benchmarks.job;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.client.JobStatusMessage;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Flink cluster inside this JVM, on loopback. */
final class Cluster implements AutoCloseable {
    private final Configuration configuration = new Configuration();
    private final MiniCluster flink;
    private final Path folder;

    Cluster(Scenario scenario, Path folder) throws Exception {
        this.folder = folder;
        configuration.setString("parallelism.default", "1");
        configuration.setString("restart-strategy.type", "none");
        if (scenario.procedure() == Scenario.Procedure.MERGE_INTO) {
            configuration.setString("execution.runtime-mode", "batch");
        } else {
            configuration.setString("execution.checkpointing.interval", "5s");
            configuration.setString(
                    "execution.checkpointing.dir", newFolder("checkpoints").toUri().toString());
        }
        configuration.setString("web.checkpoints.history", "1000");
        configuration.setString("rest.bind-address", "127.0.0.1");
        configuration.setString("jobmanager.bind-host", "127.0.0.1");
        configuration.setString("taskmanager.bind-host", "127.0.0.1");
        scenario.flinkOptions().forEach(configuration::setString);

        flink =
                new MiniCluster(
                        new MiniClusterConfiguration.Builder()
                                .setConfiguration(configuration)
                                .setNumSlotsPerTaskManager(
                                        Integer.parseInt(
                                                configuration.getString(
                                                        "parallelism.default", "1")))
                                .withRandomPorts()
                                .build());
        flink.start();
        configuration.setString("execution.target", "remote");
        configuration.setString("rest.address", "127.0.0.1");
        configuration.setString(
                "rest.port", Integer.toString(flink.getRestAddress().get().getPort()));
    }

    StreamExecutionEnvironment environment() {
        return new StreamExecutionEnvironment(new Configuration(configuration));
    }

    TableEnvironment tables() {
        return TableEnvironment.create(new Configuration(configuration));
    }

    TableEnvironment batchTables() {
        return TableEnvironment.create(
                EnvironmentSettings.newInstance()
                        .withConfiguration(new Configuration(configuration))
                        .inBatchMode()
                        .build());
    }

    Path newFolder(String prefix) throws IOException {
        return Files.createTempDirectory(folder, prefix);
    }

    RunningJob watch(TableResult statement) {
        return watch(statement.getJobClient().orElseThrow());
    }

    RunningJob watch(JobClient job) {
        return new RunningJob(flink, job.getJobID());
    }

    /** Frees the slots for the next trial. */
    void cancelJobs() {
        for (JobStatusMessage job : flink.listJobs().join()) {
            if (!job.getJobState().isGloballyTerminalState()) {
                // A job may end by itself meanwhile, which is as good.
                flink.cancelJob(job.getJobId())
                        .handle((done, failure) -> job.getJobId())
                        .thenCompose(flink::requestJobResult)
                        .join();
            }
        }
    }

    /** Ends the jobs. A JVM that exits beneath RocksDB's threads can crash. */
    @Override
    public void close() {
        flink.closeAsync().join();
    }
}
