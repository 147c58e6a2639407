package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.driver.MergeHarness.Backend;
import io.flinkmerge.internal.inbox.EventBatcher;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.testing.Specs;

import org.apache.flink.configuration.MemorySize;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;
import org.apache.flink.types.Row;
import org.apache.flink.util.function.ThrowingConsumer;

import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.assertj.core.api.Assertions.assertThat;

class EventBatcherTest {

    private static MergeSpecBuilder text() {
        return Specs.keyed("v STRING").strategy("v", Specs.strategy("CONCAT"));
    }

    static Stream<Named<ThrowingConsumer<MergeHarness, Exception>>> endsOfABatch() {
        return Stream.of(
                Named.of("its time", merge -> merge.advanceClock(50)),
                Named.of("a checkpoint", MergeHarness::checkpoint),
                Named.of("a watermark", merge -> merge.watermark(1)),
                Named.of(
                        "idleness",
                        merge -> {
                            merge.status(0, WatermarkStatus.IDLE);
                            merge.status(1, WatermarkStatus.IDLE);
                        }),
                Named.of("the end of input", MergeHarness::endEvents));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("endsOfABatch")
    void aBatchIsAppliedWithEachKeysEventsInOrder(ThrowingConsumer<MergeHarness, Exception> end)
            throws Exception {
        try (MergeHarness merge = new MergeHarness(text(), Backend.ROCKSDB)) {
            missTheCache(merge, 1);
            merge.send(Row.of(1, "a"), Row.of(2, "x"), Row.of(1, "b"), Row.of(2, "y"));
            assertThat(merge.drain()).isEmpty();

            end.accept(merge);

            assertThat(merge.drain().stream().takeWhile(Row.class::isInstance))
                    .hasSize(4)
                    .containsSequence(Row.of(1, "a"), Row.ofKind(UPDATE_AFTER, 1, "ab"))
                    .containsSequence(Row.of(2, "x"), Row.ofKind(UPDATE_AFTER, 2, "xy"));
        }
    }

    @Test
    void nothingIsDelayedWhileEventsComeSlowly() throws Exception {
        try (MergeHarness merge = new MergeHarness(text(), Backend.ROCKSDB)) {
            missTheCache(merge, 100);

            merge.send(Row.of(1, "a"));

            assertThat(merge.drain()).containsExactly(Row.of(1, "a"));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"HEAP", "ROCKSDB"})
    void fastEventsThatHitTheCacheWaitBrieflyAndKeepTheirOrder(Backend backend) throws Exception {
        try (MergeHarness merge = new MergeHarness(text(), backend)) {
            sample(merge, 1, event -> -1);

            for (int key = 0; key < 100; key++) {
                merge.send(Row.of(key, "a"));
            }
            List<Object> rows = new ArrayList<>(merge.drain());
            assertThat(rows).hasSize(96);
            merge.advanceClock(10);
            merge.send(Row.of(100, "a"));
            rows.addAll(merge.drain());

            assertThat(rows)
                    .isEqualTo(
                            IntStream.rangeClosed(0, 100).mapToObj(k -> Row.of(k, "a")).toList());
        }
    }

    @Test
    void aBatchTakesLittleOfTheCacheSize() throws Exception {
        try (MergeHarness merge =
                new MergeHarness(text().cacheSize(MemorySize.parse("80kb")), Backend.ROCKSDB)) {
            missTheCache(merge, 1);
            merge.send(Row.of(1, "a".repeat(6000)));
            assertThat(merge.drain()).isEmpty();

            merge.send(Row.of(2, "b".repeat(6000)));
            assertThat(merge.drain()).hasSize(2);
        }
    }

    private static void missTheCache(MergeHarness merge, long millis) throws Exception {
        sample(merge, millis, event -> -event);
    }

    /** Sends as many events as the batcher judges by, in the given time. */
    private static void sample(MergeHarness merge, long millis, IntUnaryOperator keys)
            throws Exception {
        merge.advanceClock(millis);
        for (int event = 1; event <= EventBatcher.EVENTS_PER_SAMPLE; event++) {
            merge.send(Row.of(keys.applyAsInt(event), "new"));
        }
        assertThat(merge.drain()).hasSize(EventBatcher.EVENTS_PER_SAMPLE);
    }
}
