package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellJson;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.spec.Column.Role;
import io.flinkmerge.rejects.RejectReason;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import static java.util.stream.Collectors.joining;

/** Compares tuples of comparison values, column by column with NULL lowest. */
public final class VersionOrder {

    private final List<Column> columns;
    private final List<Comparator<Cell>> orders;

    public VersionOrder(CheckedSpec spec) {
        this.columns = spec.columns();
        this.orders =
                spec.columns().stream()
                        .map(c -> isVersion(c) ? CellOrder.of(c.type()) : Cell.BYTE_ORDER)
                        .toList();
    }

    /** Compares an event's columns with the cells of a row or of another event. */
    public int compare(Cells event, int[] columns, Cells other, int[] cells) {
        for (int i = 0; i < columns.length; i++) {
            boolean left = event.hasValue(columns[i]);
            boolean right = other.hasValue(cells[i]);
            int order =
                    left && right
                            ? orders.get(columns[i])
                                    .compare(event.value(columns[i]), other.value(cells[i]))
                            : Boolean.compare(left, right);
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    /** The problem of an event that lost such a comparison, with both versions. */
    Problem stale(String summary, Cells event, int[] columns, Cells stored, int[] cells) {
        Supplier<String> its = text(columns, event, columns);
        Supplier<String> newer = text(columns, stored, cells);
        return new Problem(
                RejectReason.STALE,
                summary,
                () -> summary + ": stored " + newer.get() + ", event " + its.get());
    }

    /** Takes the cells at once, since their row moves on to the next event. */
    private Supplier<String> text(int[] positions, Cells row, int[] cells) {
        List<@Nullable Cell> values = new ArrayList<>(cells.length);
        for (int cell : cells) {
            values.add(row.valueOrNull(cell));
        }
        return () ->
                IntStream.range(0, positions.length)
                        .mapToObj(i -> text(columns.get(positions[i]), values.get(i)))
                        .collect(joining(", ", "(", ")"));
    }

    private static String text(Column column, @Nullable Cell value) {
        return column.name() + " = " + CellJson.of(column.type(), value);
    }

    private static boolean isVersion(Column column) {
        return column.is(Role.COMPARISON) || column.is(Role.FAMILY_COMPARISON);
    }
}
