package io.flinkmerge.internal.row;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.InputRow.Flag;
import io.flinkmerge.internal.row.InputRow.Role;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;

import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Makes and reads the events that carry a note: an updating input's, and the merge's own. */
public final class ChangeEvents {

    /**
     * What an event says of itself.
     *
     * @param own describes its input. Where the event's cells do not show the INSERT's column list,
     *     these columns do.
     * @param retracted the retraction that came just before it, if the two are one event
     */
    public record Note(InputRow own, @Nullable InputRow retracted) {}

    private static final Note PLAIN = new Note(InputRow.of(Role.LIVE), null);

    private final CellSchema schema;
    private final int slot;
    private final int columnCount;
    private final int deleteColumn;
    private final int[] keyColumns;
    private final RowEditor editor;
    private final Cells cells;
    private final Cells otherCells;

    /** Each stage asks for the note of the same event. */
    private byte[] noted = {};

    private Note lastNote = PLAIN;

    ChangeEvents(CheckedSpec spec, EventLayout events) {
        schema = events.layout();
        slot = events.inputRow();
        keyColumns = RowLayout.positions(Key.columns(spec));
        editor = new RowEditor(schema.size());
        cells = new Cells(schema.size());
        otherCells = new Cells(schema.size());
        columnCount = spec.columns().size();
        deleteColumn = spec.deleteColumn().map(Column::position).orElse(-1);
    }

    public Note noteOf(Cells event) {
        if (!event.hasValue(slot)) {
            return PLAIN;
        }
        if (event.bytes() != noted) {
            lastNote = read(event.value(slot));
            noted = event.bytes();
        }
        return lastNote;
    }

    private static Note read(Cell note) {
        List<InputRow> rows = InputRow.read(note);
        InputRow first = rows.get(0);
        if (first.role() != Role.RETRACTED) {
            return new Note(first, null);
        }
        // Format 2 had no entry for the new row.
        return new Note(
                rows.size() > 1 ? rows.get(1) : first.withRole(Role.LIVE).withColumns(new byte[0]),
                first);
    }

    /** Whether the event may be the first half of an update. */
    public boolean isRetraction(Event event) {
        return switch (event.kind()) {
            case UPDATE_BEFORE -> noteOf(event).own().role() != Role.SETTLE;
            case DELETE -> noteOf(event).own().is(Flag.BY_ROW);
            default -> false;
        };
    }

    /** One event for a retraction and the row after it; null if they are of no one update. */
    public @Nullable Event pair(Event before, Event after) {
        boolean inserts = after.kind() == RowKind.UPDATE_AFTER || after.kind() == RowKind.INSERT;
        if (!inserts || !before.key().equals(after.key())) {
            return null;
        }
        InputRow old = noteOf(otherCells.pointTo(before.cells())).own();
        Note next = noteOf(after);
        if (next.retracted() != null
                || old.is(Flag.LISTED) != next.own().is(Flag.LISTED)
                || old.is(Flag.BY_ROW) != next.own().is(Flag.BY_ROW)
                || !Arrays.equals(old.columns(), next.own().columns())
                || !areAlike(before, after)) {
            return null;
        }
        InputRow retracted =
                old.withRole(Role.RETRACTED)
                        .with(Flag.DELETED, before.kind() == RowKind.DELETE)
                        .withColumns(before.cells());
        return with(after, List.of(retracted, next.own()));
    }

    /** A retraction with the processing time from which it is open. */
    public Event openedAt(Event retraction, long time) {
        return with(retraction, List.of(noteOf(retraction).own().withNumber(time)));
    }

    /** The event which says that the key's retractions up to a processing time are final. */
    public Event settlement(Key key, long time) {
        return settlement(key, InputRow.of(Role.SETTLE).withNumber(time));
    }

    /** As {@link #settlement(Key, long)}, with flags that say what is final. */
    public Event settlement(Key key, InputRow note) {
        return with(ofKey(key, RowKind.UPDATE_BEFORE), List.of(note));
    }

    /** The event which says that a row whose last event was no later than this is due to expire. */
    public Event expiry(Key key, long time) {
        return settlement(key, InputRow.of(Role.SETTLE).with(Flag.EXPIRY, true).withNumber(time));
    }

    public boolean isExpiry(Event event) {
        return event.kind() == RowKind.UPDATE_BEFORE && noteOf(event).own().is(Flag.EXPIRY);
    }

    /** An event without even its key's columns, which no input sends. */
    public Event blank(Key key) {
        return new Event(key, RowKind.INSERT, Event.NO_TIME, 0, schema, schema.blank());
    }

    public boolean isBlank(Event event) {
        return event.cells().length == schema.size()
                && Arrays.equals(event.cells(), schema.blank());
    }

    /**
     * An event that sets columns whatever their strategies and versions, or removes the row.
     *
     * @param before the row that it is to change, of which it sets only what differs
     */
    public Event assignment(Key key, RowKind kind, Cell row, @Nullable Cell before) {
        List<@Nullable Cell> values = row.children();
        List<@Nullable Cell> old =
                before == null ? Collections.nCopies(values.size(), null) : before.children();
        editor.edit(schema.blank());
        for (int column = 0; column < values.size(); column++) {
            if (!Cell.same(values.get(column), old.get(column))) {
                editor.set(column, values.get(column));
            }
        }
        Arrays.stream(keyColumns).forEach(column -> editor.set(column, values.get(column)));
        return with(
                new Event(key, kind, Event.NO_TIME, 0, schema, editor.build()),
                List.of(InputRow.of(Role.START)));
    }

    public boolean isAssignment(Event event) {
        return event.kind() != RowKind.INSERT && noteOf(event).own().role() == Role.START;
    }

    /**
     * Only the columns that two rows fill show that they are of one feed. A marked row is a delete.
     */
    private boolean areAlike(Event before, Event after) {
        otherCells.pointTo(before.cells());
        cells.pointTo(after.cells());
        for (int column = 0; column < columnCount; column++) {
            if (cells.isSupplied(column) != otherCells.isSupplied(column)
                    || cells.hasValue(column) != otherCells.hasValue(column)) {
                return false;
            }
        }
        return deleteColumn < 0 || !(cells.isTrue(deleteColumn) || otherCells.isTrue(deleteColumn));
    }

    /** An event that supplies its key, and nothing else. */
    private Event ofKey(Key key, RowKind kind) {
        List<@Nullable Cell> values = Cell.of(key.bytes()).children();
        editor.edit(schema.blank());
        for (int i = 0; i < values.size(); i++) {
            editor.set(keyColumns[i], values.get(i));
        }
        return new Event(key, kind, Event.NO_TIME, 0, schema, editor.build());
    }

    public boolean isSettlement(Event event) {
        return event.kind() == RowKind.UPDATE_BEFORE && !isRetraction(event);
    }

    /** How many records of its input an event stands for: two for a pair, none for a settlement. */
    public int recordsIn(Event event) {

        return isSettlement(event) ? 0 : noteOf(event).retracted() == null ? 1 : 2;
    }

    public Note noteOf(Event event) {
        return noteOf(cellsOf(event));
    }

    /** The event's cells, which stay found until this is asked about another event. */
    public Cells cellsOf(Event event) {
        return cells.pointTo(event.cells());
    }

    private Event with(Event event, List<InputRow> note) {
        editor.edit(event.cells()).set(slot, InputRow.write(note));
        return event.withCells(schema, editor.build());
    }
}
