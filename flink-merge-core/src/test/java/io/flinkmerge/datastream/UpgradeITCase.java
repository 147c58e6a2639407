package io.flinkmerge.datastream;

import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Clusters;
import io.flinkmerge.testing.Specs;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.CommonTestUtils;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.InjectMiniCluster;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.Map;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** A change to how a job feeds its merge. */
class UpgradeITCase {

    @RegisterExtension
    static final MiniClusterExtension CLUSTER = Clusters.onLoopback(new Configuration());

    private static final TypeInformation<Row> TYPE = Types.ROW(Types.INT, Types.INT);

    private final Merge<Row, Row> merge =
            Merge.ofRows(Specs.keyed("n INT").strategy("n", MergeStrategy.increment()).build())
                    .withUid("merge");

    @TempDir Path directory;

    @Test
    void rowsThatWereShuffledAreNotLookedUpUnderTheStreamsOwnKey(
            @InjectMiniCluster MiniCluster cluster) throws Exception {
        StreamExecutionEnvironment before = environment(null);
        merge.apply(endless(before));
        StreamExecutionEnvironment after = environment(savepoint(before, cluster));

        merge.apply(
                DataStreamUtils.reinterpretAsKeyedStream(
                        endless(after), row -> row.<Integer>getFieldAs(0), Types.INT));

        assertThatThrownBy(after::execute)
                .rootCause()
                .hasMessageContaining(
                        "were shuffled by the primary key, and are now left partitioned");
    }

    private static DataStream<Row> endless(StreamExecutionEnvironment env) {
        return env.fromSequence(1, Long.MAX_VALUE).uid("source").map(n -> Row.of(1, 0), TYPE);
    }

    private static StreamExecutionEnvironment environment(String savepoint) {
        Configuration config =
                Configuration.fromMap(
                        Map.of("parallelism.default", "1", "restart-strategy.type", "none"));
        if (savepoint != null) {
            config.set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
        }
        return StreamExecutionEnvironment.getExecutionEnvironment(config);
    }

    private String savepoint(StreamExecutionEnvironment env, MiniCluster cluster) throws Exception {
        JobClient job = env.executeAsync();
        CommonTestUtils.waitForAllTaskRunning(cluster, job.getJobID(), false);
        return job.stopWithSavepoint(
                        false, directory.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
    }
}
