package io.flinkmerge.testing;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.test.junit5.MiniClusterExtension;

import java.util.List;

/** Clusters to register in a static field of a test class. */
public final class Clusters {

    private Clusters() {}

    public static MiniClusterExtension onLoopback(Configuration config) {
        for (String option :
                List.of("rest.bind-address", "jobmanager.bind-host", "taskmanager.bind-host")) {
            config.setString(option, "127.0.0.1");
        }
        config.setString("taskmanager.memory.managed.size", "1g");
        return new MiniClusterExtension(
                new MiniClusterResourceConfiguration.Builder()
                        .setConfiguration(config)
                        .setNumberSlotsPerTaskManager(4)
                        .build());
    }
}
