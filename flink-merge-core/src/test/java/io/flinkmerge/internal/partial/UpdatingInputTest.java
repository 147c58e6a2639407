package io.flinkmerge.internal.partial;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

import static io.flinkmerge.internal.partial.Attempt.as;
import static io.flinkmerge.internal.partial.Attempt.row;
import static io.flinkmerge.internal.partial.Attempt.spec;
import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;

/** A partial output behind an updating query. */
class UpdatingInputTest {

    private final MemoryTable table = new MemoryTable(100);

    private Attempt job;

    @BeforeEach
    void writeARow() throws Exception {
        job = new Attempt(spec().updatingInput(), table);
        job.send(row(1, 1L, 1L, 5L)).flush();
    }

    @Test
    void anOpenRetractionIsNoDeleteUntilItIsSettled() throws Exception {
        job.send(as(UPDATE_BEFORE, row(1, 1L, 1L, 5L))).flush();
        job.send(as(UPDATE_AFTER, row(1, 2L, 1L, 6L))).flush();
        job.send(as(UPDATE_BEFORE, row(1, 2L, 1L, 6L))).flush();
        assertThat(table.rows.get(1L)).containsExactly(1L, 2L, 1L, 6L, null);

        job.settle(1).flush();

        assertThat(table.writes)
                .containsExactly("UPSERT {1, 2, 3}", "UPSERT {1, 2, 3}", "DELETE {}");
    }

    @Test
    void aKeyThatIsSettledAndRevivedInOneBatchStartsClean() throws Exception {
        table.rows.get(1L).set(4, 99L);

        job.send(as(UPDATE_BEFORE, row(1, 1L, 1L, 5L)))
                .settle(1)
                .send(row(1, 2L, null, 1L))
                .flush();

        assertThat(table.rows.get(1L)).containsExactly(1L, 2L, null, 1L, null);
    }

    @Test
    void theRetractionOfARefusedRowSubtractsNothing() throws Exception {
        job.send(row(1, 1L, 1L, 2L)).update(row(1, 1L, 1L, 5L), row(1, 1L, 1L, -100L)).flush();
        assertThat(table.rows.get(1L).get(3)).isEqualTo(2);

        job.update(row(1, 1L, 1L, -100L), row(1, 1L, 1L, 1L)).flush();

        assertThat(table.rows.get(1L).get(3)).isEqualTo(3);
        assertThat(job.rejected).map(row -> row.getLong(3)).containsExactly(-100L);
    }

    @Test
    void aRefusalKeepsTheLiveRowsAlthoughTheTargetDiffers() throws Exception {
        job.send(row(1, 2L, 1L, 1L)).flush();
        table.rows.get(1L).set(4, 99L);
        job.send(row(1, 3L, 1L, -100L)).flush();

        job.send(as(DELETE, row(1, 3L, 1L, -100L)), as(DELETE, row(1, 2L, 1L, 1L))).flush();

        assertThat(table.rows.get(1L)).startsWith(1L, 1L, 1L, 5L);
    }

    @Test
    void aSettlementThatIsRefusedIsRejectedOnceAsADeleteOfItsKey() throws Exception {
        table.referenced.add(1L);

        job.send(as(UPDATE_BEFORE, row(1, 1L, 1L, 5L))).settle(1).flush();
        job.settle(1).flush();

        assertThat(job.rejected).map(row -> row.getLong(0)).containsExactly(1L);
        assertThat(table.rows).containsOnlyKeys(1L).isEqualTo(job.output());
    }

    @Test
    void aRowThatTheFailedAttemptSettledComesBackWhole() throws Exception {
        Attempt replay = job.restoredFrom(job.state);
        job.send(as(UPDATE_BEFORE, row(1, 1L, 1L, 5L))).settle(1).flush();
        assertThat(table.rows).isEmpty();

        replay.update(row(1, 1L, 1L, 5L), row(1, 1L, null, 5L)).flush();

        assertThat(table.rows).containsOnlyKeys(1L).isEqualTo(replay.output());
    }
}
