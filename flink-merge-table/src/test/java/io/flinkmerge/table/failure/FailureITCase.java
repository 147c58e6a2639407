package io.flinkmerge.table.failure;

import io.flinkmerge.table.testing.SqlSession;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.MetricOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.test.junit5.InjectMiniCluster;
import org.apache.flink.test.junit5.MiniClusterExtension;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/** Runs the seeds from {@code -Dfailure.first} on, as many as {@code -Dfailure.runs} says. */
class FailureITCase {

    private static final int QUICK_RUNS = 20;

    private static final InMemoryReporter METRICS = InMemoryReporter.create();

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster(reporting());

    /** Only the metrics that runs wait on, since each look goes through all that are reported. */
    private static Configuration reporting() {
        Configuration config = METRICS.addToConfiguration(new Configuration());
        MetricOptions.forReporter(config, "mini_cluster_resource_reporter")
                .set(
                        MetricOptions.REPORTER_INCLUDES,
                        List.of(
                                "*:eventsWaiting,eventsApplied,preloading,rowsPreloaded,numRestarts"));
        return config;
    }

    static Stream<Scenario> scenarios() {
        return scenarios(
                Long.getLong("failure.first", 0), Long.getLong("failure.runs", QUICK_RUNS));
    }

    private static Stream<Scenario> scenarios(long first, long count) {
        return LongStream.range(first, first + count).mapToObj(Scenario::of);
    }

    @ParameterizedTest
    @MethodSource("scenarios")
    @Timeout(value = 5, unit = TimeUnit.MINUTES)
    void theTargetEndsAsIfNothingHadFailed(
            Scenario scenario, @InjectMiniCluster MiniCluster cluster, @TempDir Path folder) {
        try (Run run = new Run(scenario, cluster, METRICS, folder)) {
            run.playAndCompare();
        } catch (Exception | AssertionError e) {
            throw new AssertionError(scenario.toString(), e);
        }
    }

    @Test
    void theQuickRunsMeetEveryFaultAndSetting() {
        List<Scenario> quick = scenarios(0, QUICK_RUNS).toList();

        assertThat(quick).flatMap(Scenario::faults).contains(Fault.values());
        assertThat(quick).map(Scenario::statement).contains(Scenario.Statement.values());
        assertThat(quick).map(Scenario::backend).containsAll(Scenario.BACKENDS);
        assertThat(quick).map(Scenario::cacheSize).containsAll(Scenario.CACHE_SIZES);
        Stream.<Function<Scenario, Boolean>>of(
                        Scenario::incremental,
                        Scenario::unaligned,
                        Scenario::objectReuse,
                        Scenario::byWatermark,
                        Scenario::preloads,
                        Scenario::holdsOutput,
                        Scenario::drains)
                .forEach(setting -> assertThat(quick).map(setting).contains(true, false));
    }
}
