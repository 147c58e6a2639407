package io.flinkmerge.internal.row;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.FieldWriter;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.InputRow.Flag;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.spec.InputKind;
import io.flinkmerge.mode.Ordering;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Turns rows into events, ahead of the shuffle, so that only supplied columns cross it. */
public final class EventEncoder {

    /** Up to this size an event that is too large still reaches the rejects whole. */
    public static final long WHOLE_REJECT_SIZE = 16 << 20;

    private static final int NONE = -1;
    private static final int LONGEST_ERROR = 1 << 20;

    private static final Key NO_KEY = Key.of(new byte[0]);

    private final CellSchema layout;
    private final SuppliedColumns suppliedColumns;
    private final PlainIds plainIds;
    private final FieldWriter[] fields;
    private final int[] keyColumns;
    private final int errorColumn;
    private final int[] eventColumns;
    private final ToLongFunction<RowData> eventTime;
    private final CellWriter writer;

    private final InputKind input;
    private final int truncated;

    private final boolean ordersByWatermark;

    /** What events say of an input that is matched by row. */
    private final InputRow note;

    private final @Nullable Cell listedNote;
    private final @Nullable Cell unlistedNote;

    private final @Nullable ChangeNotes changeNotes;
    private @Nullable RowData second;

    public EventEncoder(CheckedSpec spec) {
        this(spec, spec.input(), false);
    }

    /**
     * Prepares for one input.
     *
     * @param padded whether its rows may have NULLs in place of the columns of other feeds
     */
    public EventEncoder(CheckedSpec spec, InputKind input, boolean padded) {
        RowLayout rows = new RowLayout(spec);
        List<Column> columns = spec.columns();
        this.input = input;
        ordersByWatermark = spec.ordering() == Ordering.WATERMARK;
        note = InputRow.of(InputRow.Role.LIVE).with(Flag.BY_ROW, true).with(Flag.PADDED, padded);
        listedNote = InputRow.write(List.of(note.with(Flag.LISTED, true)));
        unlistedNote = InputRow.write(List.of(note));
        changeNotes = spec.suppliedColumn().isPresent() ? new ChangeNotes(spec) : null;
        truncated = rows.events().truncated();
        layout = rows.events().layout();
        suppliedColumns = new SuppliedColumns(rows, input);
        plainIds = new PlainIds(spec);
        fields =
                columns.stream()
                        .map(column -> new FieldWriter(column.type(), column.position()))
                        .toArray(FieldWriter[]::new);
        keyColumns = RowLayout.positions(Key.columns(spec));
        errorColumn = spec.errorColumn().map(Column::position).orElse(NONE);
        eventColumns = RowLayout.positions(spec.columns(Column.Role.EVENT_ONLY));
        eventTime = ordersByWatermark ? new EventTime(spec)::of : row -> Event.NO_TIME;
        writer = new CellWriter((int) (spec.maxRowSize().getBytes() + WHOLE_REJECT_SIZE));
    }

    /**
     * Encodes a row that has all the columns of the schema.
     *
     * @param named the INSERT's column list or a named row's fields; null if there is neither
     */
    public Event encode(RowData row, @Nullable Collection<String> named) {
        RowData pending = second;
        if (pending != null) {
            second = null;
            return encodeAsItIs(pending, named);
        }
        suppliedColumns.unknownNames().clear();
        Event event = encodeAsItIs(row, named);
        Set<String> unknown = suppliedColumns.unknownNames();
        if (changeNotes == null
                || unknown.isEmpty()
                || unknown.stream().noneMatch(ChangeNotes::isNote)) {
            return event;
        }
        List<RowData> resolved = changeNotes.resolve(row);
        second = resolved.size() > 1 ? resolved.get(1) : null;
        return encodeAsItIs(resolved.get(0), named);
    }

    /**
     * Whether the last row has changed its key, and gave the old key's delete. To encode it again
     * gives the rest.
     */
    public boolean hasMore() {
        return second != null;
    }

    /** For an input that cannot reach another key than its record's. */
    public void checkKeyStayed() {
        if (hasMore()) {
            throw new FlinkRuntimeException(
                    "An update has changed its row's key, and the old row is out of a keyed stream's reach. Pass the stream to Merge.apply without keyBy.");
        }
    }

    private Event encodeAsItIs(RowData row, @Nullable Collection<String> named) {
        if (row.getRowKind() != RowKind.INSERT) {
            checkChange(row.getRowKind());
        }
        Key key = NO_KEY;
        try {
            if (errorColumn != NONE && !row.isNullAt(errorColumn)) {
                return malformed(row);
            }
            key = encodeKey(row);
            byte[] cells = encodeCells(plainIds.addedTo(row), named);
            return new Event(key, row.getRowKind(), eventTime.applyAsLong(row), 0, layout, cells);
        } catch (CellWriter.LimitExceededException tooLarge) {
            return new Event(key, row.getRowKind(), Event.NO_TIME, 0, layout, truncated(key));
        }
    }

    /**
     * Keeps only the error and the other event columns, so that it meets no row and waits for
     * nothing.
     */
    private Event malformed(RowData row) {
        RowEditor event = new RowEditor(layout.size()).edit(layout.blank());
        for (int column : eventColumns) {
            if (column != errorColumn && !row.isNullAt(column)) {
                fields[column].write(row, event.replace(column));
            }
        }
        byte[] error = row.getString(errorColumn).toBytes();
        event.replace(errorColumn).write(error, 0, Math.min(error.length, LONGEST_ERROR));
        return new Event(NO_KEY, RowKind.INSERT, Event.NO_TIME, 0, layout, event.build());
    }

    private void checkChange(RowKind kind) {
        if (input == InputKind.UNKNOWN) {
            throw new FlinkRuntimeException(
                    "The compiled plan has an updating query, which it does not say before it runs. So the merge has not kept the rows that the query now takes back. Run the plan with 'table.exec.sink.upsert-materialize' = 'FORCE'.");
        }
        if (ordersByWatermark && kind == RowKind.UPDATE_BEFORE) {
            throw new FlinkRuntimeException(
                    "A -U has come under 'merge.ordering' = 'watermark', which would part it from its +U. Use another ordering, or filter the -U rows out.");
        }
    }

    private @Nullable Cell noteOf(RowData row, @Nullable Collection<String> named) {
        if (!suppliedColumns.areNamedIn(row)) {
            return named == null ? unlistedNote : listedNote;
        }
        InputRow patch = note.with(Flag.PATCH, true).with(Flag.LISTED, named != null);
        return InputRow.write(
                List.of(named == null ? patch : patch.withColumns(suppliedColumns.cellsOf(named))));
    }

    private Key encodeKey(RowData row) {
        writer.reset();
        for (int column : keyColumns) {
            fields[column].write(row, writer);
        }
        return Key.of(writer.toByteArray());
    }

    private byte[] encodeCells(RowData row, @Nullable Collection<String> named) {
        boolean[] supplied = suppliedColumns.of(row, named);
        SuppliedPaths paths = suppliedColumns.paths();
        writer.reset();
        for (int column = 0; column < supplied.length; column++) {
            if (!supplied[column]) {
                writer.writeAbsent();
            } else if (paths.isPartial(column)) {
                writer.write(paths.partOf(column, fields[column].toCell(row)));
            } else {
                fields[column].write(row, writer);
            }
        }
        Set<String> unknown = suppliedColumns.unknownNames();
        if (unknown.isEmpty()) {
            writer.writeAbsent();
        } else {
            writer.write(String.join(", ", unknown).getBytes(UTF_8));
        }
        writer.writeAbsent();
        if (input == InputKind.CHANGES_BY_ROW) {
            writer.write(noteOf(row, named));
        } else {
            writer.writeAbsent();
        }
        return writer.toByteArray();
    }

    /** The cells of an event that keeps only its key, and not even that if the key is the cause. */
    private byte[] truncated(Key key) {
        RowEditor event = new RowEditor(layout.size()).edit(layout.blank());
        List<@Nullable Cell> keyCells = Cell.of(key.bytes()).children();
        for (int i = 0; i < keyCells.size(); i++) {
            event.set(keyColumns[i], keyCells.get(i));
        }
        event.replace(truncated).writeLong(1);
        return event.build();
    }
}
