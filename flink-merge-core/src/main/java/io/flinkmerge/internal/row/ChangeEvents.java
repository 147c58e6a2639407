package io.flinkmerge.internal.row;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.InputRow.Role;
import io.flinkmerge.internal.spec.CheckedSpec;

import org.apache.flink.types.RowKind;

import java.util.List;

/** Makes and reads the events that only an updating input sends. */
public final class ChangeEvents {

    /** How long a {@code -U} waits for its {@code +U}, not counting backpressure. */
    public static final long RETRACTION_WAIT_MILLIS = 1000;

    /** How often it is then asked whether the input has caught up. */
    public static final long RETRACTION_CHECK_MILLIS = 250;

    private static final InputRow PLAIN = InputRow.of(Role.LIVE, false, false);

    private final CellSchema schema;
    private final int slot;
    private final RowEditor editor;
    private final Cells cells;

    public ChangeEvents(CheckedSpec spec) {
        EventLayout layout = new EventLayout(spec);
        schema = layout.layout();
        slot = layout.inputRow();
        editor = new RowEditor(schema.size());
        cells = new Cells(schema.size());
    }

    /** Whether the event is no plain insert. */
    public boolean isChange(RowKind kind, Cells event) {
        return kind != RowKind.INSERT || event.hasValue(slot);
    }

    /** What the event says of its input, with the old row if it is a pair. */
    public InputRow inputRowOf(Cells event) {
        return event.hasValue(slot) ? InputRow.read(event.value(slot)).get(0) : PLAIN;
    }

    /** One event for a {@code -U} and its {@code +U}, so that nothing can come between them. */
    public Event pair(Event before, Event after) {
        InputRow old =
                inputRowOf(cells.pointTo(before.cells()))
                        .withRole(Role.RETRACTED)
                        .withColumns(before.cells());
        return after.withCells(schema, with(after.cells(), old));
    }

    /**
     * The event which says that the key's {@code -U} rows up to a processing time have stayed
     * alone.
     */
    public Event settlement(Key key, long time) {
        return new Event(
                key,
                RowKind.UPDATE_BEFORE,
                Event.NO_TIME,
                0,
                schema,
                with(schema.blank(), PLAIN.withRole(Role.SETTLE).withTime(time)));
    }

    /** A {@code -U} with the processing time from which it waits for its {@code +U}. */
    public Event receivedAt(Event retraction, long time) {
        InputRow timed = inputRowOf(cells.pointTo(retraction.cells())).withTime(time);
        return retraction.withCells(schema, with(retraction.cells(), timed));
    }

    public boolean isSettlement(Event event) {
        return event.kind() == RowKind.UPDATE_BEFORE && recordsIn(event) == 0;
    }

    /** How many records of its input an event stands for: two for a pair, none for a settlement. */
    public int recordsIn(Event event) {
        if (event.kind() == RowKind.INSERT) {
            return 1;
        }
        return switch (inputRowOf(cells.pointTo(event.cells())).role()) {
            case SETTLE -> 0;
            case RETRACTED -> 2;
            default -> 1;
        };
    }

    private byte[] with(byte[] event, InputRow inputRow) {
        editor.edit(event).set(slot, InputRow.write(List.of(inputRow)));
        return editor.build();
    }
}
