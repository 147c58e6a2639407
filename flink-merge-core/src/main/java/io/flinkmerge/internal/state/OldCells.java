package io.flinkmerge.internal.state;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.CellSchema.Purpose;
import io.flinkmerge.internal.row.CellSchema.Slot;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Finds the cells of a restored layout by name, and reads them as their new types. */
final class OldCells {

    /** Where an old cell is, and what makes it a new one. */
    record Source(int position, UnaryOperator<Cell> conversion) {
        @Nullable Cell read(Cells old) {
            return Widening.apply(conversion, old.valueOrNull(position));
        }
    }

    private record Name(Purpose purpose, String group, String column) {
        Name {
            // A column stays the same column when it changes its family.
            group = purpose == Purpose.COLUMN ? "" : group;
        }
    }

    private final CellSchema layout;
    private final Map<Name, Integer> positions = new HashMap<>();

    OldCells(CellSchema layout) {
        this.layout = layout;
        for (int i = 0; i < layout.size(); i++) {
            Slot slot = slots().get(i);
            positions.put(new Name(slot.purpose(), slot.group(), slot.column()), i);
        }
    }

    List<Slot> slots() {
        return layout.slots();
    }

    int positionOf(Purpose purpose) {
        return layout.positionOf(purpose);
    }

    /**
     * The cell with the given purpose and group that is about the new slot's column, if any.
     *
     * @throws FlinkRuntimeException if the new slot cannot hold all its values
     */
    @Nullable Source find(Purpose purpose, String group, Slot to) {
        Integer position = positions.get(new Name(purpose, group, to.column()));
        if (position == null || purpose == Purpose.UNUSED) {
            return null;
        }
        LogicalType from = slots().get(position).type();
        return new Source(
                position,
                Widening.between(from, to.type()).orElseThrow(() -> incompatible(from, to)));
    }

    private static FlinkRuntimeException incompatible(LogicalType from, Slot to) {
        return new FlinkRuntimeException(
                String.format(
                        "Cannot restore the merge's state: column '%s' was %s and is now %s, which does"
                                + " not hold all its values. Keep or widen the type, or give the column"
                                + " a new name to start it empty.",
                        to.column(), from.asSummaryString(), to.type().asSummaryString()));
    }
}
