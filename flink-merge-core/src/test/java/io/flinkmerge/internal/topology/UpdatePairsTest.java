package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.testing.Specs;

import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;

import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;

class UpdatePairsTest {

    private final CheckedSpec spec = Specs.keyed("v INT").build().checked();
    private final ChangeEvents events = new ChangeEvents(spec);
    private final List<String> sent = new ArrayList<>();
    private long now;
    private final UpdatePairs pairs =
            new UpdatePairs(spec, () -> now, record -> sent.add(describe(record.getValue())));

    @Test
    void anUpdateCrossesTheShuffleAsOneEvent() {
        add(Row.ofKind(UPDATE_BEFORE, 1, 1), Row.ofKind(UPDATE_AFTER, 1, 2));

        assertThat(sent).containsExactly("pair");
        assertThat(pairs.isWaiting()).isFalse();
    }

    @Test
    void halvesThatACheckpointPartsAreNeverSettled() {
        add(Row.ofKind(UPDATE_BEFORE, 1, 1));
        pairs.flush();
        add(Row.ofKind(UPDATE_AFTER, 1, 2));
        pairs.settleUpTo(Long.MAX_VALUE);

        assertThat(sent).containsExactly("-U", "+U");
    }

    @Test
    void aChangeOfKeyIsSettledOnceItsTimeHasPassed() {
        now = 50;
        add(Row.ofKind(UPDATE_BEFORE, 1, 1), Row.ofKind(UPDATE_AFTER, 2, 1));
        pairs.settleUpTo(49);
        assertThat(sent).containsExactly("-U", "+U");

        pairs.settleUpTo(50);
        assertThat(sent).containsExactly("-U", "+U", "settlement");
    }

    private void add(Row... rows) {
        for (Row row : rows) {
            pairs.add(new StreamRecord<>(Specs.encoder(spec).apply(row)));
        }
    }

    private String describe(Event event) {
        return List.of("settlement", event.kind().shortString(), "pair")
                .get(events.recordsIn(event));
    }
}
