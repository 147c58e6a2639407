package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.spec.Column.Role;

import java.util.Comparator;
import java.util.List;

/** Compares tuples of comparison values, column by column with NULL lowest. */
public final class VersionOrder {

    private final List<Comparator<Cell>> orders;

    public VersionOrder(CheckedSpec spec) {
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

    private static boolean isVersion(Column column) {
        return column.is(Role.COMPARISON) || column.is(Role.FAMILY_COMPARISON);
    }
}
