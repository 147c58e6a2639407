package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.testing.Specs;

import org.junit.jupiter.api.Test;

import static org.assertj.core.api.Assertions.assertThat;

class SettlementsTest {

    private final CheckedSpec spec = Specs.keyed("v INT").build().checked();
    private final ChangeEvents events = new ChangeEvents(spec);
    private final Key key = Key.of(new byte[] {1});
    private long caughtUpTo;
    private final Settlements settlements = new Settlements(spec, () -> 50, () -> caughtUpTo);

    @Test
    void aSettlementWaitsForAllThatWasQueuedAndSparesLaterRetractions() {
        assertThat(settlements.takes(events.settlement(key, Long.MAX_VALUE))).isTrue();
        caughtUpTo = 49;
        assertThat(settlements.poll()).isNull();

        caughtUpTo = 50;
        assertThat(settlements.poll().cells()).isEqualTo(events.settlement(key, 50).cells());
        assertThat(settlements.poll()).isNull();
    }
}
