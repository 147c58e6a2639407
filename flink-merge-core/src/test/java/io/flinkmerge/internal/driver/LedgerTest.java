package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.driver.MergeHarness.Backend;
import io.flinkmerge.rejects.RejectReason;
import io.flinkmerge.rejects.Rejection;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import static io.flinkmerge.testing.Specs.named;
import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** What the ledger lets a job do when it starts, and what state keeps beside the table. */
class LedgerTest {

    private MemoryDatabase database = new MemoryDatabase(counter().build().checked());

    private static MergeSpecBuilder counter() {
        return Specs.keyed("n BIGINT").strategy("n", MergeStrategy.increment());
    }

    @Test
    void writesWaitForTheirCheckpointAndStateHoldsNoRow() throws Exception {
        try (MergeHarness merge = start(counter(), null)) {
            merge.send(Row.of(1, 5L));
            merge.advanceClock(60_000);
            merge.checkpoint();
            assertThat(database.rows).isEmpty();

            merge.completeCheckpoint();
            merge.advanceClock(2);
            assertThat(total()).isEqualTo(5);
            assertThat(merge.keysIn("rows")).isZero();
            assertThat(merge.keysIn("logged-events")).isZero();
        }
    }

    @Test
    void aKeysEventsShareAWriteAcrossBatchesIfNoRowCanTell() throws Exception {
        assertThat(writesOfTenEventsForEachKey(true)).isBetween(1000, 2500);
        assertThat(writesOfTenEventsForEachKey(false)).isEqualTo(10_000);
    }

    @Test
    void eventsAreWrittenInTheOrderOfArrivalIfARowCouldTell() throws Exception {
        List<Integer> written = new ArrayList<>();
        database.combinesUpdates = false;
        database.constraint = row -> written.add(row.getInt(0));
        try (MergeHarness merge = start(counter(), null)) {
            for (int key = 0; key < 400; key++) {
                merge.send(Row.of(key, 1L));
                if (key % 150 == 0) {
                    merge.checkpoint();
                }
            }
            merge.restart(1);
            merge.endEvents();
        }

        assertThat(written).hasSize(400).isSorted();
    }

    @Test
    void aRetractionKeepsItsPlaceAmongTheOffsets() throws Exception {
        MergeSpecBuilder spec =
                Specs.keyed("n BIGINT, part INT, pos BIGINT").sourcePosition("part", "pos");
        try (MergeHarness merge = start(spec, null)) {
            merge.send(Row.ofKind(UPDATE_BEFORE, 0, 1L, 0, 0L));
            for (int key = 1; key < 50; key++) {
                merge.send(Row.of(key, 1L, 0, (long) key));
            }
            merge.endEvents();
        }
        assertThat(database.rows).hasSize(49);
    }

    @Test
    void jobsThatEndWellAddUp() throws Exception {
        for (int run = 0; run < 2; run++) {
            try (MergeHarness merge = start(counter(), null)) {
                merge.send(Row.of(1, 5L));
                merge.endEvents();
            }
        }

        assertThat(total()).isEqualTo(10);
    }

    @Test
    void aStartWithoutStateIsRefusedAndANewNameIsNot() throws Exception {
        try (MergeHarness merge = start(counter(), null)) {
            write(merge, Row.of(1, 5L));
        }

        assertThatThrownBy(() -> start(counter(), null))
                .hasStackTraceContaining("did not finish")
                .hasStackTraceContaining("FORGET job");
        start(counter().writer("another"), null).close();
    }

    @Test
    void anOlderCheckpointAndAnOlderBackupAreRefused() throws Exception {
        try (MergeHarness merge = start(counter(), null)) {
            OperatorSubtaskState older = write(merge, Row.of(1, 5L));
            Runnable restoreBackup = database.backup();
            write(merge, Row.of(1, 5L));
            OperatorSubtaskState latest = merge.checkpointAndComplete();

            assertThatThrownBy(() -> merge.restore(older, 1, 1))
                    .hasStackTraceContaining("is ahead of the job's state");
            restoreBackup.run();
            assertThatThrownBy(() -> merge.restore(latest, 1, 1))
                    .hasStackTraceContaining("is behind the job's state");
        }
    }

    @Test
    void aNewNameDoesNotRepeatWhatTheOldOneApplied() throws Exception {
        OperatorSubtaskState state;
        try (MergeHarness merge = start(counter(), null)) {
            state = write(merge, Row.of(1, 5L));
        }

        try (MergeHarness merge = start(counter().writer("renamed"), state)) {
            write(merge, Row.of(1, 1L));
            merge.restart(2);
            merge.checkpointAndComplete();
        }

        assertThat(total()).isEqualTo(6);
    }

    @Test
    void aSecondCopyOfARunningJobIsRefused() throws Exception {
        try (MergeHarness merge = start(counter(), null)) {
            OperatorSubtaskState state = write(merge, Row.of(1, 5L));
            FutureTask<MergeHarness> copy = new FutureTask<>(() -> start(counter(), state));
            new Thread(copy).start();
            while (!copy.isDone()) {
                merge.advanceClock(1000);
                Thread.sleep(20);
            }

            assertThatThrownBy(copy::get).hasStackTraceContaining("second copy");
            write(merge, Row.of(1, 1L));
            assertThat(total()).isEqualTo(6);
        }
    }

    @Test
    void offsetsLetAJobWithoutStateReadItsSourceAgain() throws Exception {
        MergeSpecBuilder spec =
                Specs.keyed("n BIGINT, part INT, pos BIGINT")
                        .strategy("n", MergeStrategy.increment())
                        .sourcePosition("part", "pos");
        // The message at offset 1 holds two events.
        Row[] topic = {
            Row.of(1, 1L, 0, 0L),
            Row.of(1, 10L, 1, 0L),
            Row.of(1, 100L, 0, 1L),
            Row.of(1, 1000L, 0, 1L),
            Row.of(1, 10_000L, 1, 1L)
        };
        try (MergeHarness merge = start(spec, null)) {
            write(merge, Arrays.copyOf(topic, 3));
        }

        try (MergeHarness merge = start(spec, null)) {
            write(merge, Arrays.copyOf(topic, 2));
            merge.restart(2);
            write(merge, Arrays.copyOfRange(topic, 2, 5));
        }

        assertThat(total()).isEqualTo(11_111);
    }

    @Test
    void aLateEventMeetsTheVersionsInStateAndTheValuesInTheTable() throws Exception {
        MergeSpecBuilder spec =
                Specs.keyed("n BIGINT, a INT, b INT, c INT, ts INT")
                        .strategy("n", MergeStrategy.increment())
                        .comparisonColumns("ts");
        database = new MemoryDatabase(spec.build().checked());
        try (MergeHarness merge = start(spec, null)) {
            write(merge, Row.of(1, 1L, 1, 1, 1, 10), Row.of(1, 1L, 2, null, null, 30));
            database.set(1, 1, 100L);
            database.set(1, 4, null);

            write(merge, Row.of(1, 1L, 3, 3, null, 20), Row.of(1, null, null, null, 4, 5));

            assertThat(database.rows.get(1)).isEqualTo(GenericRowData.of(1, 101L, 2, 3, null, 30));
        }
    }

    @Test
    void theNotesOfRejectsLeaveTheLedgerOnceACheckpointHoldsThem() throws Exception {
        try (MergeHarness merge = start(counter(), null)) {
            write(merge, Row.of(null, 5L));
            assertThat(database.notes()).isOne();

            write(merge, Row.of(1, 5L));

            assertThat(database.notes()).isZero();
            assertThat(merge.rejections())
                    .extracting(Rejection::reason)
                    .containsExactly(RejectReason.NULL_KEY);
        }
    }

    @Test
    void theStateOfAnotherTargetLeavesItsRowsToTheTable() throws Exception {
        OperatorSubtaskState state;
        try (MergeHarness merge = new MergeHarness(counter(), Backend.HEAP)) {
            merge.send(Row.of(1, 5L));
            state = merge.checkpoint();
        }
        database.set(1, 1, 7L);

        assertThatThrownBy(() -> start(counter(), state)).hasStackTraceContaining("count twice");
        try (MergeHarness merge = start(counter().writer("stated"), state)) {
            write(merge, Row.of(1, 1L));
            assertThat(total()).isEqualTo(8);
            assertThat(merge.keysIn("rows")).isZero();
        }
    }

    @Test
    void anOffsetThatGoesBackFailsTheJob() throws Exception {
        MergeSpecBuilder spec =
                Specs.keyed("n BIGINT, part INT, pos BIGINT").sourcePosition("part", "pos");
        try (MergeHarness merge = start(spec, null)) {
            assertThatThrownBy(() -> write(merge, Row.of(1, 1L, 0, 900L), Row.of(1, 2L, 0, 5L)))
                    .hasStackTraceContaining("Offset 5 has come after offset 900");
        }
    }

    @Test
    void aReplayKeepsNoPartOfARowThatTheTableHolds() throws Exception {
        MergeSpecBuilder spec = Specs.keyed("name INT NOT NULL, address INT");
        database = new MemoryDatabase(spec.build().checked());
        database.set(1, 1, 7);
        try (MergeHarness merge = start(spec, null)) {
            merge.restore(write(merge, named(INSERT, "k", 1, "address", 5)), 1, 1);
            merge.advanceClock(2);
            database.rows.clear();
            write(merge, named(INSERT, "k", 1, "name", 8));

            assertThat(database.rows.get(1)).isEqualTo(GenericRowData.of(1, 8, null));
        }
    }

    @Test
    void aDefaultDoesNotKeepARowThatNoFeedHolds() throws Exception {
        MergeSpecBuilder spec =
                Specs.keyed("n BIGINT, status INT")
                        .strategy("n", MergeStrategy.increment())
                        .updatingInput();
        database = new MemoryDatabase(spec.build().checked());
        try (MergeHarness merge = start(spec, null)) {
            write(merge, named(INSERT, "k", 1, "status", 1));
            database.set(1, 1, 0L);
            write(merge, named(INSERT, "k", 1, "n", 5L));
            write(merge, named(DELETE, "k", 1, "n", 5L));
            assertThat(database.rows.get(1)).isEqualTo(GenericRowData.of(1, 0L, 1));

            write(merge, named(DELETE, "k", 1, "status", 1));
            assertThat(database.rows).isEmpty();
        }
    }

    @Test
    void theDeleteOfAnUnseenRowWithoutAnAmountLeavesTheSum() throws Exception {
        database.set(1, 1, 100L);
        try (MergeHarness merge = start(counter().updatingInput(), null)) {
            write(merge, Row.ofKind(DELETE, 1, null));

            assertThat(total()).isEqualTo(100);
        }
    }

    private MergeHarness start(MergeSpecBuilder spec, OperatorSubtaskState state) throws Exception {
        return new MergeHarness(spec, Backend.HEAP, database.target(100), "job", state);
    }

    /** Returns the checkpoint that holds the events. */
    private static OperatorSubtaskState write(MergeHarness merge, Row... events) throws Exception {
        merge.send(events);
        return merge.checkpointAndComplete();
    }

    private long total() {
        return database.rows.get(1).getLong(1);
    }

    private static int writesOfTenEventsForEachKey(boolean combines) throws Exception {
        MergeSpecBuilder spec =
                Specs.keyed("n BIGINT, note INT").strategy("n", MergeStrategy.increment());
        MemoryDatabase table = new MemoryDatabase(spec.build().checked());
        AtomicInteger writes = new AtomicInteger();
        IntStream.range(0, 1000).forEach(key -> table.set(key, 1, 0L));
        table.combinesUpdates = combines;
        table.constraint = row -> writes.incrementAndGet();
        try (MergeHarness merge =
                new MergeHarness(spec, Backend.HEAP, table.target(500), "job", null)) {
            for (int event = 0; event < 10_000; event++) {
                merge.send(Row.of(event % 1000, 1L, null));
            }
            merge.endEvents();
        }
        assertThat(table.rows.values()).allMatch(row -> row.getLong(1) == 10);
        return writes.get();
    }
}
