package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.Pages;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.testing.Specs;

import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;

import java.util.HexFormat;
import java.util.function.Function;

import static org.assertj.core.api.Assertions.assertThat;

class StampsTest {

    private static final int[] IDS = {0, 2, 2, 2, 70, 3, 3};

    @Test
    void aRunOfEqualIdsIsStoredOnce() {
        Stamps stamps = new Stamps(IDS.length);
        System.arraycopy(IDS, 0, stamps.ids, 0, IDS.length);
        stamps.endsInDelete = true;

        Cell cell = stamps.writeTo(new ByteWriter());

        assertThat(cell.toByteArray()).isEqualTo(bytes("03 00 05 03 8c 01 07 02").bytes());
        Stamps loaded = new Stamps(IDS.length).load(cell);
        assertThat(loaded.ids).isEqualTo(IDS);
        assertThat(loaded.endsInDelete).isTrue();
    }

    @Test
    void formatTwoHasAnIdForEachColumn() {
        Stamps loaded = new Stamps(IDS.length).load(bytes("01 00 02 02 02 46 03 03"));

        assertThat(loaded.ids).isEqualTo(IDS);
        assertThat(loaded.endsInDelete).isTrue();
    }

    @Test
    void aRepeatedEventLeavesARowOfFormatTwoAsItIs() throws Exception {
        CheckedSpec spec =
                Specs.keyed("a INT, b INT, ts BIGINT").comparisonColumns("ts").build().checked();
        RowLayout layout = new RowLayout(spec);
        Fold fold =
                new Fold(
                        layout,
                        new FunctionContext(null, getClass().getClassLoader(), null),
                        key -> Pages.onHeap());
        Function<Row, Event> events = Specs.encoder(spec);
        Event first = events.apply(Row.of(1, 10, 20, 5L));
        RowEditor row = layout.newEditor().edit(fold.apply(null, first).row());
        row.set(layout.stamps(), bytes("00 00 02 02 00"));
        byte[] old = row.build();

        FoldResult repeated = fold.apply(old, first);
        FoldResult late = fold.apply(old, events.apply(Row.of(1, 11, 21, 4L)));

        assertThat(repeated.row()).isSameAs(old);
        assertThat(layout.cellsOf(late.row()).value(2).asLong()).isEqualTo(20);
    }

    private static Cell bytes(String hex) {
        return Cell.of(HexFormat.ofDelimiter(" ").parseHex(hex));
    }
}
