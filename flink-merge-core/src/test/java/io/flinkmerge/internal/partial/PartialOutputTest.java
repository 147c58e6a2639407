package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.row.Key;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

import static io.flinkmerge.internal.partial.Attempt.row;
import static io.flinkmerge.internal.partial.Attempt.spec;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class PartialOutputTest {

    private final MemoryTable table = new MemoryTable(100);

    @Test
    void aWriteNamesWhatItsEventsSuppliedAndLeavesARepairAlone() throws Exception {
        Attempt job = new Attempt(spec(), table);
        job.send(row(1, 1L, 1L, 1L)).flush();
        table.rows.get(1L).set(2, 99L);

        job.send(row(1, 2L, null, null), row(1, null, null, 0L)).flush();
        job.send(row(1, 2L, null, null)).flush();

        assertThat(table.writes).containsExactly("UPSERT {1, 2, 3}", "UPSERT {1, 3}");
        assertThat(table.rows.get(1L)).containsExactly(1L, 2L, 99L, 1L, null);
    }

    @Test
    void anErasedRowComesBackWithTheNewEventAlone() throws Exception {
        Attempt job = new Attempt(spec(), table);
        job.send(row(1, 1L, 1L, null)).flush();
        table.rows.clear();

        job.send(row(1, null, 2L, null)).flush();

        assertThat(table.rows.get(1L)).containsExactly(1L, null, 2L, null, null);
    }

    @Test
    void aForcedNullIsWrittenAlthoughStateHasIt() throws Exception {
        Attempt job = new Attempt(spec().strategy("a", MergeStrategy.forceOverwrite()), table);
        job.send(row(1, null, 1L, null)).flush();
        table.rows.get(1L).set(1, 7L);

        job.send(row(1, null, null, null)).flush();

        assertThat(table.rows.get(1L)).containsExactly(1L, null, 1L, null, null);
    }

    @Test
    void aNullThatClearsIsWritten() throws Exception {
        table.rows.put(1L, Arrays.asList(1L, 7L, 7L, null, null));

        new Attempt(spec().nulls(NullMode.CLEAR).updatingInput(), table)
                .send(row(1, null, 1L, null))
                .flush();

        assertThat(table.rows.get(1L)).containsExactly(1L, null, 1L, null, null);
    }

    @Test
    void theMergesOwnDefaultGoesIntoNewRowsOnly() throws Exception {
        table.rows.put(1L, Arrays.asList(1L, 5L, null, null, null));

        new Attempt(spec().defaultValue("a", "7"), table)
                .send(row(1, null, 1L, null), row(2, null, 1L, null))
                .flush();

        assertThat(table.rows.values()).map(row -> row.get(1)).containsExactly(5L, 7L);
    }

    @Test
    void aRefusalReloadsTheKey() throws Exception {
        Attempt job = new Attempt(spec(), table);
        job.send(row(1, null, null, 1L)).flush();
        table.rows.get(1L).set(3, 100L);

        job.send(row(1, null, null, -500L)).flush();
        job.send(row(1, null, null, 1L)).flush();

        assertThat(table.rows.get(1L).get(3)).isEqualTo(101);
        assertThat(job.rejected).hasSize(1);
    }

    @Test
    void aRefusalInAReplayDoesNotCountWhatTheFailedAttemptWrote() throws Exception {
        RowData[] events = {row(1, null, null, -5L), row(1, null, null, 3L)};
        Attempt failed = new Attempt(spec(), table);
        failed.send(events).flush();

        Attempt replay = failed.restoredFrom(Map.of());
        replay.send(events[0]).flush();
        replay.send(events[1]).flush();

        assertThat(table.rows.get(1L).get(3)).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eventsWhoseChangeWasHeldBackAreStillRejectedOneByOne(boolean restores) throws Exception {
        Attempt first =
                new Attempt(spec(), table).hold(row(1, null, null, 2L), row(1, null, null, -9L));
        Attempt job = restores ? first.restoredFrom(first.state) : first;
        job.heldEvents.putAll(first.heldEvents);
        job.hold(row(1, null, null, 3L)).flush();
        assertThat(table.writes).isEmpty();

        Key key = job.key(1);
        job.output.addRow(key, null, job.state.get(key), false);
        job.flush();

        assertThat(table.rows)
                .isEqualTo(job.output())
                .containsValue(Arrays.asList(1L, null, null, 5L, null));
        assertThat(job.rejected).map(row -> row.getLong(3)).containsExactly(-9L);
        assertThat(job.heldEvents.get(key)).isEmpty();
    }

    @Test
    void aHeldChangeThatLacksAnEventIsRefusedAsOne() throws Exception {
        Attempt first =
                new Attempt(spec(), table).hold(row(1, null, null, 2L), row(1, null, null, -9L));
        Attempt job = first.restoredFrom(first.state);
        Key key = job.key(1);
        job.heldEvents.put(key, first.heldEvents.get(key).subList(0, 1));

        job.output.addRow(key, null, job.state.get(key), false);
        job.flush();

        assertThat(table.rows).isEmpty();
        assertThat(job.rejected).map(row -> row.getLong(3)).containsExactly(-7L);
    }

    @Test
    void aHeldKeyThatWasDeletedAndRevivedStartsCleanAfterARestore() throws Exception {
        table.rows.put(1L, Arrays.asList(1L, 1L, 1L, null, 99L));
        Attempt failed = new Attempt(spec(), new MemoryTable(1));
        Key key = failed.key(1);
        byte[] before = failed.send(row(1, 1L, 1L, null)).state.get(key);
        failed.send(Attempt.as(RowKind.DELETE, row(1, null, null, null)), row(1, 2L, null, null));

        Attempt restored = new Attempt(spec(), table).restoredFrom(failed.state);
        restored.output.addRow(key, before, failed.state.get(key), true);
        restored.flush();

        assertThat(table.rows.get(1L)).containsExactly(1L, 2L, null, null, null);
    }

    @Test
    void aRewriteUndoesTheSumsOfAFailedAttemptAndNothingElse() throws Exception {
        Attempt failed = new Attempt(spec(), table);
        failed.send(row(1, 1L, null, null)).flush();
        Attempt restored = failed.restoredFrom(failed.state);
        failed.send(row(1, null, null, 5L)).flush();
        table.rows.get(1L).set(1, 99L);

        for (Map.Entry<Key, byte[]> row : restored.state.entrySet()) {
            restored.output.rewrite(row.getKey(), row.getValue());
        }
        restored.flush();

        assertThat(table.rows.get(1L)).containsExactly(1L, 99L, null, null, null);
    }

    @Test
    void underFailARefusalFailsTheJob() throws Exception {
        Attempt job =
                new Attempt(spec().onError(ErrorPolicy.FAIL), table).send(row(1, null, null, -1L));

        assertThatThrownBy(job::flush)
                .hasMessage("TARGET_REFUSED at key {\"id\":1}: n is negative");
    }

    @Property(tries = 200, seed = "1")
    void everyEventIsWrittenOrRejected(@ForAll Random random) throws Exception {
        MemoryTable target = new MemoryTable(1 + random.nextInt(4));
        Attempt job = new Attempt(spec(), target);
        long sent = 0;
        for (int i = 0; i < 60; i++) {
            long amount = random.nextInt(11) - 6;
            sent += amount;
            job.send(row(random.nextInt(5), null, null, amount));
        }
        job.flush();

        long written = target.rows.values().stream().mapToLong(row -> row.get(3)).sum();
        long rejected = job.rejected.stream().mapToLong(row -> row.getLong(3)).sum();
        assertThat(written + rejected).isEqualTo(sent);
        assertThat(target.rows).isEqualTo(job.output());
    }

    /** The replay takes the events in another order, so that others of them are stale. */
    @Property(tries = 500, seed = "1")
    void afterAFailureTheTargetEndsAsStateDoes(@ForAll Random random) throws Exception {
        MemoryTable target = new MemoryTable(1 + random.nextInt(3));
        Attempt failed =
                new Attempt(
                        random.nextBoolean() ? spec().comparisonColumns("version") : spec(),
                        target);
        failed.send(randomEvents(random).toArray(RowData[]::new)).flush();
        Map<Key, byte[]> checkpoint = new HashMap<>(failed.state);
        List<RowData> replayed = randomEvents(random);
        for (RowData event : replayed.subList(0, random.nextInt(replayed.size()))) {
            failed.send(event).flush();
        }

        Collections.shuffle(replayed, random);
        Attempt replay = failed.restoredFrom(checkpoint);
        replay.send(replayed.toArray(RowData[]::new)).flush();

        assertThat(target.rows).isEqualTo(replay.output());
    }

    private static List<RowData> randomEvents(Random random) {
        Supplier<Long> value = () -> random.nextBoolean() ? null : (Long) random.nextLong(3);
        List<RowData> events = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            RowKind kind = random.nextInt(4) == 0 ? RowKind.DELETE : RowKind.INSERT;
            events.add(
                    GenericRowData.ofKind(
                            kind,
                            random.nextLong(3),
                            value.get(),
                            value.get(),
                            value.get(),
                            random.nextLong(9)));
        }
        return events;
    }
}
