package io.flinkmerge.table;

import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.util.Map;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

class MetricsITCase {

    private static final InMemoryReporter REPORTER = InMemoryReporter.create();

    @RegisterExtension
    static final MiniClusterExtension CLUSTER =
            new MiniClusterExtension(
                    new MiniClusterResourceConfiguration.Builder()
                            .setConfiguration(
                                    REPORTER.addToConfiguration(
                                            Configuration.fromMap(
                                                    Map.of("rest.bind-address", "127.0.0.1"))))
                            .build());

    @Test
    void aRunningJobAccountsForEveryEventAndShowsItsLag() throws Exception {
        SqlSession sql = new SqlSession("parallelism.default", "1");
        TestTable events =
                sql.table(
                        "events",
                        "k INT, ts BIGINT, at_time AS TO_TIMESTAMP_LTZ(ts, 3), WATERMARK FOR at_time AS SOURCE_WATERMARK()",
                        TestTable.unbounded(
                                Row.of(1, 10L),
                                Row.of(1, 10L),
                                Row.of(1, 100L),
                                Row.of(1, 90L),
                                Row.of(1, 5L)),
                        "'time-column' = 'ts', 'watermark-delay' = '50'");
        sql.mergeTable(
                "t",
                "k INT PRIMARY KEY NOT ENFORCED, ts BIGINT",
                "'merge.comparison-columns' = 'ts', 'merge.ordering' = 'watermark', 'merge.preload' = 'never'");
        long start = System.currentTimeMillis();

        TableResult result = sql.start("INSERT INTO t SELECT k, ts FROM events");
        JobID job = result.getJobClient().orElseThrow().getJobID();
        SqlSession.eventually(() -> value(job, "eventsRejected") == 1);

        assertThat(
                        Stream.of("eventsApplied", "eventsUnchanged", "eventsWaiting")
                                .map(name -> value(job, name)))
                .containsExactly(1L, 1L, 2L);
        assertThat(value(job, "watermarkLag"))
                .isBetween(start - 50, System.currentTimeMillis() - 50);
        events.close();
        result.await();
    }

    private static long value(JobID job, String name) {
        Metric metric = REPORTER.findMetric(job, "Merge\\[t].*\\.merge\\." + name).orElse(null);
        if (metric instanceof Gauge<?> gauge) {
            return ((Number) gauge.getValue()).longValue();
        }
        return metric instanceof Counter counter ? counter.getCount() : -1;
    }
}
