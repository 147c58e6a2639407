package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventEncoder;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.InputKind;
import io.flinkmerge.internal.types.ExternalValues;
import io.flinkmerge.rejects.RejectReason;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.testing.Specs;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** One key's row under a fold, with no state backend. */
final class FoldedKey {

    final Fold fold;

    private final CheckedSpec spec;
    private final Function<Row, Event> encoder;
    private final List<RejectReason> reasons = new ArrayList<>();
    private final Pages pages = Pages.onHeap();
    private byte[] stored;
    private FoldResult last;

    FoldedKey(MergeSpecBuilder builder) throws Exception {
        this(builder.build().checked());
    }

    FoldedKey(CheckedSpec spec) throws Exception {
        this.spec = spec;
        fold =
                new Fold(
                        new RowLayout(spec),
                        new FunctionContext(null, getClass().getClassLoader(), null),
                        key -> pages);
        encoder = Specs.encoder(spec);
    }

    FoldedKey preload(Row row) {
        stored = fold.targetRows().initial(encoder.apply(row));
        return this;
    }

    FoldedKey apply(Row... events) {
        Arrays.stream(events).map(encoder).forEach(this::fold);
        return this;
    }

    /** Applies an event of an input that only inserts. */
    FoldedKey applyPlain(Row event) {
        RowData row =
                (RowData)
                        new ExternalValues(spec.externalRowType(), getClass().getClassLoader())
                                .toInternal(event);
        return fold(new EventEncoder(spec, InputKind.EVENTS, false).encode(row, null));
    }

    /** Applies the changes up to a barrier. */
    FoldedKey change(Row... changes) {
        return apply(changes).settle();
    }

    /** Applies a {@code -U} and its {@code +U} as one event. */
    FoldedKey update(Row before, Row after) {
        Event pair =
                new RowLayout(spec)
                        .changeEvents()
                        .pair(encoder.apply(before), encoder.apply(after));
        return pair == null ? apply(before, after) : fold(pair);
    }

    /** Says that no {@code +U} is coming. */
    FoldedKey settle() {
        return fold(
                new RowLayout(spec).changeEvents().settlement(Key.of(new byte[0]), Long.MAX_VALUE));
    }

    private FoldedKey fold(Event event) {
        last = fold.apply(stored, event);
        stored = last.row();
        last.problems().forEach(problem -> reasons.add(problem.reason()));
        return this;
    }

    /** The row that the output shows; null if none. */
    Row row() {
        Cell shown = new OutputRows(new RowLayout(spec)).of(stored);
        return shown == null
                ? null
                : Specs.decoder(spec)
                        .apply(
                                new CellRowData(
                                        OutputRows.shape(spec.columns()),
                                        RowKind.INSERT,
                                        shown.bytes()));
    }

    boolean storesAnything() {
        return stored != null;
    }

    List<RejectReason> reasons() {
        return reasons;
    }

    Outcome outcome() {
        return last.outcome();
    }

    Problem problem() {
        return last.problems().get(0);
    }
}
