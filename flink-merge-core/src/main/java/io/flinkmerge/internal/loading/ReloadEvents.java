package io.flinkmerge.internal.loading;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.processor.KeyProcessor;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.store.RowHandle;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import java.io.IOException;
import java.util.function.Function;

/** The events whose {@code merge.reload-column} is TRUE. */
public final class ReloadEvents {

    private static final int NONE = -1;

    private final int reloadColumn;
    private final int deleteColumn;
    private final int[] values;
    private final Cells cells;
    private final OutputRows outputRows;
    private final CellRowData.Shape shape;
    private final Function<RowData, Event> encoder;
    private final KeyProcessor processor;

    public ReloadEvents(CheckedSpec spec, KeyProcessor processor, ClassLoader classLoader) {
        this.reloadColumn = spec.reloadColumn().map(Column::position).orElse(NONE);
        this.deleteColumn = spec.deleteColumn().map(Column::position).orElse(NONE);
        this.values = RowLayout.positions(spec.columns(Column.Role.VALUE));
        this.cells = new Cells(spec.columns().size());
        this.outputRows = new OutputRows(spec);
        this.shape = OutputRows.shape(spec.writtenColumns());
        this.encoder = EventReader.ofWrittenColumns().open(spec, classLoader);
        this.processor = processor;
    }

    /** The old image of an updated row asks for nothing. */
    public boolean asksForReload(Event event) {
        return reloadColumn != NONE
                && event.kind() != RowKind.UPDATE_BEFORE
                && isTrue(event, reloadColumn)
                && event.key().isWhole();
    }

    /** Whether there is nothing to fold after the reload. If so, the event is counted here. */
    public boolean endsWithReload(Event event) {
        boolean isBare =
                event.kind() == RowKind.INSERT
                        && !isTrue(event, deleteColumn)
                        && !cells.pointTo(event.cells()).hasAnyValue(values);
        if (isBare) {
            processor.skip(event, "reloads the key");
        }
        return isBare;
    }

    /** Replaces a row by what a lookup would give once the target has taken the row's output. */
    public void readBack(RowHandle row) throws IOException {
        StoredRow stored = row.get();
        Cell output = stored == null ? null : outputRows.of(processor.serializer().cellsOf(stored));
        row.set(
                output == null
                        ? null
                        : processor.initialRow(
                                encoder.apply(
                                        new CellRowData(shape, RowKind.INSERT, output.bytes()))));
    }

    private boolean isTrue(Event event, int column) {
        return column != NONE && cells.pointTo(event.cells()).isTrue(column);
    }
}
