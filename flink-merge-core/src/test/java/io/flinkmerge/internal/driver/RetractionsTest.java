package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.driver.MergeHarness.Backend;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import org.junit.jupiter.api.Test;

import java.util.List;

import static io.flinkmerge.testing.Specs.named;
import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;

/** When the streaming driver pairs and settles the changes of two feeds. */
class RetractionsTest {

    @Test
    void aDeleteIsSettledThoughAnotherFeedsRowFollowsIt() throws Exception {
        try (MergeHarness merge = twoFeeds()) {
            merge.send(
                    named(INSERT, "k", 1, "a", 1),
                    named(DELETE, "k", 1, "a", 1),
                    named(INSERT, "k", 1, "b", 2));
            merge.checkpoint();

            assertThat(merge.drainRows()).endsWith(Row.ofKind(UPDATE_AFTER, 1, null, 2));
        }
    }

    @Test
    void halvesArePairedThoughOtherKeysComeBetweenThem() throws Exception {
        try (MergeHarness merge = twoFeeds()) {
            merge.send(named(INSERT, "k", 1, "a", 1), named(INSERT, "k", 2, "b", 2));
            merge.drain();
            merge.send(
                    named(UPDATE_BEFORE, "k", 1, "a", 1),
                    named(UPDATE_BEFORE, "k", 2, "b", 2),
                    named(UPDATE_AFTER, "k", 1, "a", 3),
                    named(UPDATE_AFTER, "k", 2, "b", 4));

            assertThat(merge.drainRows())
                    .containsExactly(
                            Row.ofKind(UPDATE_AFTER, 1, 3, null),
                            Row.ofKind(UPDATE_AFTER, 2, null, 4));
            assertThat(merge.timers()).isZero();
        }
    }

    @Test
    void moreDeletesThanAreHeldAreAllSettled() throws Exception {
        try (MergeHarness merge = twoFeeds()) {
            for (RowKind kind : List.of(INSERT, DELETE)) {
                for (int key = 0; key < 3000; key++) {
                    merge.send(named(kind, "k", key, "a", 1));
                }
            }
            assertThat(merge.timers()).isBetween(1, 2999);
            merge.checkpoint();

            assertThat(merge.drainRows()).filteredOn(row -> row.getKind() == DELETE).hasSize(3000);
        }
    }

    @Test
    void aDeleteDoesNotSettleAnotherFeedsHalfOfAnUpdate() throws Exception {
        try (MergeHarness merge = twoFeeds()) {
            merge.send(named(INSERT, "k", 1, "a", 1), named(INSERT, "k", 1, "b", 2));
            merge.drain();
            merge.send(named(UPDATE_BEFORE, "k", 1, "a", 1), named(DELETE, "k", 1, "b", 2));
            merge.checkpoint();
            merge.send(named(UPDATE_AFTER, "k", 1, "a", 3));

            assertThat(merge.drainRows())
                    .containsExactly(
                            Row.ofKind(UPDATE_AFTER, 1, 1, null),
                            Row.ofKind(UPDATE_AFTER, 1, 3, null));
        }
    }

    @Test
    void anUpdateToAMarkedRowTakesTheOldOneBack() throws Exception {
        MergeSpecBuilder spec =
                Specs.keyed("n INT, gone BOOLEAN")
                        .strategy("n", MergeStrategy.increment())
                        .deleteColumn("gone")
                        .onDelete(DeleteMode.IGNORE)
                        .updatingInput();
        try (MergeHarness merge = new MergeHarness(spec, Backend.HEAP)) {
            merge.send(
                    Row.of(1, 5, false),
                    Row.ofKind(UPDATE_BEFORE, 1, 5, false),
                    Row.ofKind(UPDATE_AFTER, 1, 5, true),
                    Row.ofKind(UPDATE_BEFORE, 1, 5, true),
                    Row.ofKind(UPDATE_AFTER, 1, 7, false));
            merge.endEvents();

            assertThat(merge.drainRows()).last().extracting(row -> row.getField(1)).isEqualTo(7);
        }
    }

    @Test
    void theLastWatermarkFollowsTheLastDelete() throws Exception {
        try (MergeHarness merge = twoFeeds()) {
            merge.send(Row.of(1, 1, 2), Row.ofKind(DELETE, 1, 1, 2));
            merge.watermark(Long.MAX_VALUE);
            merge.endEvents();

            assertThat(merge.drain())
                    .containsExactly(
                            Row.of(1, 1, 2), Row.ofKind(DELETE, 1, 1, 2), Watermark.MAX_WATERMARK);
        }
    }

    private static MergeHarness twoFeeds() throws Exception {
        return new MergeHarness(Specs.keyed("a INT, b INT").updatingInput(), Backend.HEAP);
    }
}
