package io.flinkmerge.datastream;

import io.flinkmerge.mode.MissPolicy;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Clusters;
import io.flinkmerge.testing.Specs;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.state.CheckpointListener;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.ProcessFunction;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.util.Collector;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

import static org.assertj.core.api.Assertions.assertThat;

/** What becomes of events that have had to wait. */
class WaitingITCase {

    @RegisterExtension
    static final MiniClusterExtension CLUSTER = Clusters.onLoopback(new Configuration());

    private static final TypeInformation<Row> TYPE =
            Types.ROW_NAMED(new String[] {"k", "n", "ts"}, Types.INT, Types.INT, Types.LONG);

    private static final AtomicInteger WRITTEN = new AtomicInteger();
    private static volatile CompletableFuture<Integer> writtenAtCheckpoint;

    enum Wait {
        FOR_INITIAL_ROWS,
        FOR_A_LOOKUP,
        IN_THE_OPERATOR,
        IN_THE_FUNCTION
    }

    private final Configuration config =
            Configuration.fromMap(
                    Map.of("restart-strategy.type", "none", "parallelism.default", "1"));

    @BeforeEach
    void reset() {
        WRITTEN.set(0);
        writtenAtCheckpoint = new CompletableFuture<>();
    }

    private static MergeSpecBuilder counter() {
        return Specs.keyed("n INT, ts BIGINT").strategy("n", MergeStrategy.increment());
    }

    @ParameterizedTest
    @EnumSource
    void aRowKeepsTheTimestampOfItsEvent(Wait wait) throws Exception {
        config.setString("execution.checkpointing.interval", "100 ms");
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(config);
        DataStream<Row> events =
                env.fromData(TYPE, Row.of(1, 1, 10L), Row.of(2, 1, 20L))
                        .assignTimestampsAndWatermarks(
                                WatermarkStrategy.<Row>forMonotonousTimestamps()
                                        .withTimestampAssigner((row, old) -> row.getFieldAs(2)));
        Merge<Row, Row> holding = Merge.ofRows(counter().flushInterval(Duration.ofDays(1)).build());

        DataStream<Row> merged =
                switch (wait) {
                    case FOR_INITIAL_ROWS ->
                            Merge.ofRows(counter().build())
                                    .withInitialRows(env.fromData(TYPE, Row.of(1, 5, 0L)))
                                    .apply(events);
                    case FOR_A_LOOKUP ->
                            Merge.ofRows(counter().onMiss(MissPolicy.LOOKUP).build())
                                    .withLookup(
                                            keys ->
                                                    keys.stream()
                                                            .map(
                                                                    key ->
                                                                            Row.of(
                                                                                    key.getField(0),
                                                                                    5,
                                                                                    0L))
                                                            .toList())
                                    .apply(events);
                    case IN_THE_OPERATOR -> holding.apply(events);
                    case IN_THE_FUNCTION ->
                            events.keyBy(row -> row.<Integer>getFieldAs(0), Types.INT)
                                    .process(holding.asFunction());
                };

        assertThat(merged.process(new Timestamps()).executeAndCollect(3))
                .containsExactlyInAnyOrder("10", "20");
    }

    @Test
    void aCheckpointCompletesInTheMiddleOfABacklog() throws Exception {
        int backlog = 50_000;
        JobClient job = backlogJob(new Backlog(backlog, false)).executeAsync();

        assertThat(writtenAtCheckpoint.get(2, TimeUnit.MINUTES)).isLessThan(backlog);
        job.cancel().get();
    }

    @Test
    @Tag("slow")
    void aBacklogAtTheEndOfInputMayTakeLongerThanACheckpointsTimeout() throws Exception {
        config.setString("execution.checkpointing.timeout", "10 s");
        int backlog = 12_000;

        backlogJob(new Backlog(backlog, true)).execute();

        assertThat(WRITTEN).hasValue(backlog);
    }

    private StreamExecutionEnvironment backlogJob(Backlog source) {
        config.setString("execution.checkpointing.interval", "200 ms");
        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment(config);
        Merge.ofRows(counter().comparisonColumns("ts").ordering(Ordering.WATERMARK).build())
                .apply(env.addSource(source, TYPE))
                .addSink(new SlowSink());
        return env;
    }

    /** Sends events that all wait for the same moment: a watermark, or the end of the input. */
    private record Backlog(int size, boolean ends) implements SourceFunction<Row> {

        @Override
        public void run(SourceContext<Row> out) throws InterruptedException {
            synchronized (out.getCheckpointLock()) {
                for (int i = 0; i < size; i++) {
                    out.collect(Row.of(i % 100, 1, 1L));
                }
                out.emitWatermark(new Watermark(ends ? 0 : 1));
            }
            if (!ends) {
                Thread.sleep(Long.MAX_VALUE);
            }
        }

        @Override
        public void cancel() {}
    }

    private static final class SlowSink
            implements SinkFunction<Row>, CheckpointedFunction, CheckpointListener {
        private static final long serialVersionUID = 1L;

        private long firstInBacklog = Long.MAX_VALUE;

        @Override
        public void invoke(Row row, Context context) throws InterruptedException {
            Thread.sleep(1);
            WRITTEN.incrementAndGet();
        }

        @Override
        public void initializeState(FunctionInitializationContext context) {}

        @Override
        public void snapshotState(FunctionSnapshotContext context) {
            if (WRITTEN.get() > 0) {
                firstInBacklog = Math.min(firstInBacklog, context.getCheckpointId());
            }
        }

        @Override
        public void notifyCheckpointComplete(long id) {
            if (id >= firstInBacklog) {
                writtenAtCheckpoint.complete(WRITTEN.get());
            }
        }
    }

    private static final class Timestamps extends ProcessFunction<Row, String> {
        private static final long serialVersionUID = 1L;

        @Override
        public void processElement(Row row, Context context, Collector<String> out) {
            out.collect(String.valueOf(context.timestamp()));
        }
    }
}
