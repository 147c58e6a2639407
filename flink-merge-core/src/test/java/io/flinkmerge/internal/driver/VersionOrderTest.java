package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.driver.MergeHarness.Backend;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.rejects.RejectReason;
import io.flinkmerge.rejects.Rejection;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.JsonMode;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.OperatorSnapshotUtil;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.flinkmerge.testing.Specs.named;
import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.assertj.core.api.Assertions.assertThat;

/** Version ordering in the streaming operator, on real state backends. */
class VersionOrderTest {

    /** Every later release must read it, so it is never written again. */
    private static final String SAVEPOINT = "src/test/resources/state-format-2/version-order";

    private static MergeSpecBuilder counts(Ordering ordering) {
        return Specs.keyed("n INT, trail ARRAY<INT>, ts BIGINT")
                .strategy("n", MergeStrategy.increment())
                .strategy("trail", MergeStrategy.append())
                .comparisonColumns("ts")
                .ordering(ordering);
    }

    private static Row count(int key, int time) {
        return Row.of(key, 1, new Integer[] {time}, (long) time);
    }

    @ParameterizedTest
    @EnumSource
    void shuffledEventsLeaveAtOnceAndEndSortedAcrossRescaling(Backend backend) throws Exception {
        List<Row> events = new ArrayList<>();
        IntStream.range(0, 100).forEach(time -> events.add(count(time % 5, time)));
        Collections.shuffle(events, new Random(1));
        Map<Object, Row> rows = new HashMap<>();
        try (MergeHarness merge = new MergeHarness(counts(Ordering.VERSION), backend)) {
            for (int i = 0; i < events.size(); i++) {
                if (i % 40 == 39) {
                    merge.restart(3 - i / 40);
                    merge.completeCheckpoint();
                    merge.drainRows();
                }
                merge.send(events.get(i));
                assertThat(merge.drainRows())
                        .singleElement()
                        .satisfies(row -> rows.put(row.getField(0), row));
            }
        }
        for (int key = 0; key < 5; key++) {
            Integer[] trail =
                    Stream.iterate(key, time -> time + 5).limit(20).toArray(Integer[]::new);
            assertThat(rows.get(key))
                    .isEqualTo(Row.ofKind(UPDATE_AFTER, key, 20, trail, 95L + key));
        }
    }

    @ParameterizedTest
    @EnumSource
    void eventsThatWaitedForAWatermarkApplyAfterASwitchAndTheRowSwitchesBack(Backend backend)
            throws Exception {
        OperatorSubtaskState savepoint;
        try (MergeHarness merge = new MergeHarness(counts(Ordering.WATERMARK), backend)) {
            merge.send(count(1, 20), count(1, 40));
            merge.watermark(30);
            savepoint = merge.savepoint();
        }
        try (MergeHarness merge = restore(counts(Ordering.VERSION), backend, savepoint)) {
            merge.send(count(1, 10), count(1, 30));
            merge.advanceClock(1);
            assertThat(merge.drainRows())
                    .endsWith(Row.ofKind(UPDATE_AFTER, 1, 4, new Integer[] {10, 20, 30, 40}, 40L));
            savepoint = merge.savepoint();
        }
        try (MergeHarness merge = restore(counts(Ordering.ARRIVAL), backend, savepoint)) {
            merge.send(count(1, 35), count(1, 50));
            assertThat(merge.drainRows())
                    .containsExactly(
                            Row.ofKind(
                                    UPDATE_AFTER, 1, 5, new Integer[] {10, 20, 30, 40, 50}, 50L));
        }
    }

    @Test
    void aDeleteIsRememberedUntilNoOlderEventCanBeAccepted() throws Exception {
        MergeSpecBuilder spec =
                counts(Ordering.VERSION)
                        .stateTtl(Duration.ofMillis(10))
                        .maxLateness(Duration.ofMillis(100));
        try (MergeHarness merge = new MergeHarness(spec, Backend.HEAP)) {
            merge.advanceClock(1_000);
            merge.send(named(DELETE, "k", 1, "ts", 1_000L));
            merge.drainRows();
            for (int step = 0; step < 4; step++) {
                merge.advanceClock(50);
                merge.send(count(1, 999));
            }

            assertThat(merge.drainRows()).isEmpty();
            assertThat(merge.rejections())
                    .map(rejection -> rejection.detail().contains("merge.max-lateness"))
                    .containsExactly(false, false, true, true);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "snapshots.write", matches = "true")
    void write() throws Exception {
        try (MergeHarness merge = new MergeHarness(everyHistory(), Backend.ROCKSDB)) {
            merge.send(named(DELETE, "k", 1, "ts", 5L), everyColumn(10), everyColumn(30));
            merge.send(named(INSERT, "k", 1, "doc", "{\"gone\":null}", "ts", 25L));
            OperatorSubtaskState savepoint = merge.savepoint();
            assertThat(savepoint.getRawKeyedState()).as("the cached row").isNotEmpty();
            OperatorSnapshotUtil.writeStateHandle(savepoint, SAVEPOINT);
        }
    }

    @ParameterizedTest
    @EnumSource
    void theVersionsOfFormat2KeepTheirMeaning(Backend backend) throws Exception {
        try (MergeHarness merge =
                restore(everyHistory(), backend, OperatorSnapshotUtil.readStateHandle(SAVEPOINT))) {
            merge.send(
                    everyColumn(4),
                    everyColumn(20),
                    named(INSERT, "k", 1, "doc", "{\"gone\":1}", "ts", 21L),
                    named(DELETE, "k", 1, "ts", 15L));

            assertThat(merge.drainRows())
                    .endsWith(
                            Row.ofKind(
                                    UPDATE_AFTER,
                                    1,
                                    "30",
                                    60,
                                    new Integer[] {20, 30},
                                    new Integer[] {-30, -20},
                                    "{\"o\":{\"30\":1,\"20\":1}}",
                                    Map.of(20, 1, 30, 1),
                                    "[{\"id\":30},{\"id\":20}]",
                                    30,
                                    30L));
            assertThat(merge.rejections())
                    .map(Rejection::reason)
                    .containsExactly(RejectReason.STALE, RejectReason.LATE_DELETE);
        }
    }

    private static MergeSpecBuilder everyHistory() {
        return Specs.keyed(
                        "name STRING, n INT, trail ARRAY<INT>, tags ARRAY<INT>, doc STRING, m MAP<INT, INT>, items STRING, own INT, ts BIGINT")
                .strategy("n", MergeStrategy.increment())
                .strategy("trail", MergeStrategy.append())
                .strategy("tags", MergeStrategy.union())
                .strategy("doc", MergeStrategy.mergeJson(JsonMode.MERGE_PATCH))
                .strategy("m", MergeStrategy.mergeJson())
                .strategy("items", Specs.strategy("MERGE_BY(id)"))
                .family("f", List.of("trail"), List.of("own"))
                .comparisonColumns("ts")
                .ordering(Ordering.VERSION);
    }

    private static Row everyColumn(int time) {
        return Row.of(
                1,
                "" + time,
                time,
                new Integer[] {time},
                new Integer[] {-time},
                "{\"o\":{\"" + time + "\":1}}",
                Map.of(time, 1),
                "[{\"id\":" + time + "}]",
                time,
                (long) time);
    }

    private static MergeHarness restore(
            MergeSpecBuilder spec, Backend backend, OperatorSubtaskState savepoint)
            throws Exception {
        return new MergeHarness(spec, backend, OutputMode.UPSERT, false, savepoint);
    }
}
