package io.flinkmerge.internal.row;

import io.flinkmerge.internal.row.CellSchema.Purpose;
import io.flinkmerge.internal.row.CellSchema.Slot;
import io.flinkmerge.internal.spec.CheckedSpec;

import java.util.ArrayList;
import java.util.List;

/** Where an event holds what: the columns in the order of the schema, and then three notes. */
public final class EventLayout {

    private final CellSchema layout;

    public EventLayout(CheckedSpec spec) {
        List<Slot> slots = new ArrayList<>();
        spec.columns().forEach(column -> slots.add(Slot.of(column)));
        slots.add(Slot.of(Purpose.UNKNOWN_NAMES));
        slots.add(Slot.of(Purpose.TRUNCATED));
        slots.add(Slot.of(Purpose.INPUT_ROWS));
        this.layout = new CellSchema(List.copyOf(slots));
    }

    public CellSchema layout() {
        return layout;
    }

    public int unknownNames() {
        return layout.size() - 3;
    }

    public int truncated() {
        return layout.size() - 2;
    }

    /** Absent from a plain insert; otherwise one {@link InputRow}. */
    public int inputRow() {
        return layout.size() - 1;
    }
}
