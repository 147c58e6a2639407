package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellCodec;
import io.flinkmerge.internal.cell.CellJson;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The columns that make up a version: a family's own comparison columns, if it has some, and then
 * the table's. A version is their cells in a row, and compares column by column with NULL lowest.
 */
final class VersionColumns {

    /** The time of a version that has none. */
    static final long NO_TIME = Long.MIN_VALUE;

    private final List<Column> columns;
    private final int[] positions;
    private final int ownCount;
    private final List<Comparator<@Nullable Cell>> orders;
    private final @Nullable CellCodec time;

    VersionColumns(List<Column> own, List<Column> table) {
        columns = Stream.concat(own.stream(), table.stream()).toList();
        positions = RowLayout.positions(columns);
        ownCount = own.size();
        orders = columns.stream().map(VersionColumns::orderOf).toList();
        time =
                StoredTypes.isTime(columns.get(0).type())
                        ? CellCodec.of(columns.get(0).type())
                        : null;
    }

    private static Comparator<@Nullable Cell> orderOf(Column column) {
        return Comparator.nullsFirst(CellOrder.of(column.type()));
    }

    /** The version whose columns are all NULL. */
    Cell lowest() {
        ByteWriter nulls = new ByteWriter();
        columns.forEach(column -> nulls.writeCell(null));
        return nulls.contents();
    }

    /** Writes the version of an event. */
    void write(Cells event, ByteWriter out) {
        for (int position : positions) {
            out.write(event.bytes(), event.start(position), event.start(position + 1));
        }
    }

    /** Writes the version in the given cells of a stored row. The further columns are the row's. */
    void write(Cells row, int[] cells, ByteWriter out) {
        for (int i = 0; i < positions.length; i++) {
            out.writeCell(row.valueOrNull(i < cells.length ? cells[i] : positions[i]));
        }
    }

    /** Writes the own columns of one version and the table's columns of another. */
    void writeCombined(Cell own, Cell table, ByteWriter out) {
        out.write(own.bytes(), own.offset(), tablePart(own).position());
        out.write(tablePart(table).rest());
    }

    int compare(Cell left, Cell right) {
        return compare(new ByteReader(left), new ByteReader(right), 0);
    }

    int compareTableColumns(Cell left, Cell right) {
        return compare(tablePart(left), tablePart(right), ownCount);
    }

    /** The first column in epoch milliseconds. */
    long timeOf(Cell version) {
        Object value = time == null ? null : time.readOrNull(new ByteReader(version).readCell());
        if (value == null) {
            return NO_TIME;
        }
        return value instanceof TimestampData timestamp ? timestamp.getMillisecond() : (Long) value;
    }

    /** The version as text, which is made only if it is asked for. */
    Supplier<String> describe(Cell version) {
        Cell copy = Cell.of(version.toByteArray());
        return () ->
                CellJson.of(
                        RowType.of(
                                columns.stream().map(Column::type).toArray(LogicalType[]::new),
                                columns.stream().map(Column::name).toArray(String[]::new)),
                        copy);
    }

    private int compare(ByteReader left, ByteReader right, int firstColumn) {
        for (int i = firstColumn; i < positions.length; i++) {
            int order = orders.get(i).compare(left.readCell(), right.readCell());
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private ByteReader tablePart(Cell version) {
        ByteReader reader = new ByteReader(version);
        for (int i = 0; i < ownCount; i++) {
            reader.readWholeCell();
        }
        return reader;
    }
}
