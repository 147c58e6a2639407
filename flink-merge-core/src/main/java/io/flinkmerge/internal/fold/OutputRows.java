package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellCodec;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the output shows of a stored row: its written columns, with defaults in place of NULL. */
public final class OutputRows {

    private final RowLayout layout;
    private final RequiredColumns required;

    private final RowEditor editor;
    private final Cells output;
    private final BitSet unwritten = new BitSet();
    private final Map<Integer, Cell> defaults = new LinkedHashMap<>();

    public OutputRows(RowLayout layout) {
        CheckedSpec spec = layout.spec();
        this.layout = layout;
        required = new RequiredColumns(layout);

        editor = new RowEditor(layout.columnCount());
        output = new Cells(layout.columnCount());
        unwritten.set(0, layout.columnCount());
        spec.columns(Column.Role.EVENT_ONLY).forEach(column -> unwritten.clear(column.position()));
        for (Column column : spec.writtenColumns()) {
            unwritten.clear(column.position());
            Object value = spec.defaultValue(column);
            if (value != null) {
                defaults.put(column.position(), CellCodec.of(column.type()).toCell(value));
            }
        }
    }

    /** How to read the given columns of a row or event. */
    public static CellRowData.Shape shape(List<Column> columns) {
        return new CellRowData.Shape(
                RowLayout.positions(columns), columns.stream().map(Column::type).toList());
    }

    /** A result of {@link #of} as a record. */
    public RowData recordOf(Cell row, CellRowData.Shape shape, RowKind kind) {
        // An edited row, too, has all the cells of a stored one.
        return new CellRowData(shape, kind, layout.cellsOf(row.bytes()));
    }

    /** The cells of the columns; null if the output holds no such row. */
    public @Nullable Cell of(byte @Nullable [] row) {
        if (row == null || required.missingIn(row) != null) {
            return null;
        }
        Cells stored = layout.cellsOf(row);
        if (RowStatus.of(stored, layout) != RowStatus.PRESENT) {
            return null;
        }
        if (defaults.isEmpty() && unwritten.isEmpty() && !stored.hasValue(layout.hidden())) {
            return new Cell(row, 0, stored.start(layout.columnCount()));
        }
        BitSet masked = HiddenColumns.in(stored, layout);
        masked.or(unwritten);
        editor.edit(row);
        masked.stream().forEach(editor::clear);
        defaults.forEach(
                (column, value) -> {
                    if (masked.get(column) || !stored.hasValue(column)) {
                        editor.set(column, value);
                    }
                });
        byte[] edited = editor.build();
        return new Cell(edited, 0, output.pointTo(edited).start(layout.columnCount()));
    }
}
