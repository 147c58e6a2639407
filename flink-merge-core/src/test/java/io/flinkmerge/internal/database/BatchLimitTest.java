package io.flinkmerge.internal.database;

import io.flinkmerge.internal.row.Key;

import org.junit.jupiter.api.Test;

import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

class BatchLimitTest {

    private static final LockedRows.Cost CHEAP = new LockedRows.Cost(1, 0);

    private final BatchLimit limit = new BatchLimit(4000);

    @Test
    void cheapBatchesGrowToTheirRowsOrToSeveralStepsForEach() {
        assertThat(IntStream.range(0, 4).map(batch -> fill(Integer.MAX_VALUE, CHEAP)))
                .containsExactly(1000, 2000, 4000, 4000);
        assertThat(IntStream.range(0, 3).map(batch -> fill(100, CHEAP)))
                .containsExactly(8000, 16_000, 16_000);
        assertThat(fill(1, CHEAP)).isEqualTo(1000);
    }

    @Test
    void largeRowsAndManyRoundTripsHalveTheNextBatch() {
        fill(100, new LockedRows.Cost(1, 100 << 20));

        assertThat(fill(100, new LockedRows.Cost(100, 0))).isEqualTo(500);
        assertThat(fill(100, CHEAP)).isEqualTo(250);
    }

    /** Returns the steps of a batch in which so many keys take turns. */
    private int fill(int keys, LockedRows.Cost cost) {
        int steps = 0;
        for (boolean full = false; !full; steps++) {
            full = limit.isReachedWith(Step.retry(new Key(new byte[0], steps % keys), 0, 0));
        }
        limit.follow(cost, true);
        return steps;
    }
}
