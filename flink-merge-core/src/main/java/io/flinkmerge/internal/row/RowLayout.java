package io.flinkmerge.internal.row;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RecentRows;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.CellSchema.Purpose;
import io.flinkmerge.internal.row.CellSchema.Slot;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.spec.Column.Role;
import io.flinkmerge.internal.spec.Family;
import io.flinkmerge.internal.strategy.CountOf;
import io.flinkmerge.internal.strategy.IdSet;
import io.flinkmerge.internal.strategy.VersionRule;
import io.flinkmerge.mode.Ordering;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * Where a stored row holds what. A subtask builds it once from the specification, and uses it on
 * one thread. The columns come first, at their positions in the schema, so the same bytes serve as
 * output; the fold's bookkeeping follows.
 */
public final class RowLayout {

    private static final int NO_INDEX = -1;

    private final List<Slot> slots = new ArrayList<>();
    private final CheckedSpec spec;
    private final EventLayout events;
    private final ChangeEvents changeEvents;
    private final RecentRows recent;
    private final CellSchema layout;
    private final byte[] blank;
    private final int status;
    private final int hidden;
    private final int inputRows;
    private final int stamps;
    private final int lastEvent;
    private final int[] indexes;
    private final int[] key;
    private final int[] values;
    private final int[] tableVersion;
    private final int[] deletedAt;
    private final List<Group> groups = new ArrayList<>();

    /** The cells of the version tables, by the position of their first comparison column. */
    private final Map<Integer, Integer> versionTables = new HashMap<>();

    public RowLayout(CheckedSpec spec) {
        this.spec = spec;
        this.events = new EventLayout(spec);
        for (Column column : spec.columns()) {
            add(slotOf(column));
        }
        status = add(Slot.of(Purpose.STATUS));
        hidden = add(Slot.of(Purpose.HIDDEN));
        inputRows = add(Slot.of(Purpose.INPUT_ROWS));
        boolean byVersion = spec.ordering() == Ordering.VERSION;
        indexes =
                spec.columns().stream()
                        .mapToInt(byVersion ? this::addHistory : this::addIndex)
                        .toArray();
        key = positions(spec.primaryKey());
        values = positions(spec.columns(Role.VALUE));
        tableVersion = positions(spec.comparisonColumns());
        // With one group, the comparison columns themselves are its version and its last delete.
        boolean oneGroup = spec.families().isEmpty();
        deletedAt = oneGroup ? new int[0] : addVersion(spec, Purpose.DELETED_AT, "");
        for (Family family : spec.families()) {
            groups.add(familyGroup(spec, family));
        }
        groups.add(
                new Group(
                        oneGroup ? "the row" : "the columns in no family",
                        valuesOf(spec, null),
                        tableVersion,
                        oneGroup ? tableVersion : addVersion(spec, Purpose.VERSION, ""),
                        false,
                        spec.deleteMode()));
        stamps = byVersion ? add(Slot.of(Purpose.STAMPS)) : NO_INDEX;
        if (byVersion) {
            addVersionTables(spec);
        }
        lastEvent = spec.expireAfter().isPresent() ? add(Slot.of(Purpose.LAST_EVENT)) : NO_INDEX;
        layout = new CellSchema(List.copyOf(slots));
        blank = layout.blank();
        changeEvents = new ChangeEvents(spec, events);
        recent = new RecentRows(slots.size());
    }

    public static int[] positions(List<Column> columns) {
        return columns.stream().mapToInt(Column::position).toArray();
    }

    public CheckedSpec spec() {
        return spec;
    }

    /** Where an event holds what. */
    public EventLayout events() {
        return events;
    }

    /** The subtask's one reader of notes, so that its stages find an event's cells once. */
    public ChangeEvents changeEvents() {
        return changeEvents;
    }

    public CellSchema layout() {
        return layout;
    }

    public int columnCount() {
        return indexes.length;
    }

    public int status() {
        return status;
    }

    public int hidden() {
        return hidden;
    }

    /** Under version ordering, the cell that says which version last reached each column. */
    public int stamps() {
        return stamps;
    }

    /**
     * Under version ordering, the cell with the versions of a group that has comparison columns.
     */
    public int versions(Group group) {
        return requireNonNull(versionTables.get(group.eventVersion()[0]));
    }

    /** The cell with the time of the last event, if rows expire; else negative. */
    public int lastEvent() {
        return lastEvent;
    }

    public int inputRows() {
        return inputRows;
    }

    /** The cell with the column's index, or its history under version ordering; else negative. */
    public int index(int column) {
        return indexes[column];
    }

    public int[] key() {
        return key;
    }

    public int[] values() {
        return values;
    }

    public int[] tableVersion() {
        return tableVersion;
    }

    /** The cells with the version of the last delete; none in a table without families. */
    public int[] deletedAt() {
        return deletedAt;
    }

    /** The families, and last the group of the columns in no family. */
    public List<Group> groups() {
        return groups;
    }

    /** An editor to which a new index of an old value is no change, and that keeps the counts. */
    public RowEditor newEditor() {
        BitSet indexCells = new BitSet();
        for (int cell = 0; cell < slots.size(); cell++) {
            indexCells.set(cell, slots.get(cell).purpose() == Purpose.INDEX);
        }
        RowEditor editor = new RowEditor(slots.size(), indexCells, recent);
        for (Column column : spec.columns(Role.VALUE)) {
            if (column.strategy() instanceof CountOf count) {
                Column counted = spec.column(count.column());
                IdSet set = (IdSet) counted.strategy();
                int index =
                        spec.ordering() == Ordering.VERSION
                                ? NO_INDEX
                                : indexes[counted.position()];
                editor.compute(
                        column.position(),
                        counted.position(),
                        row -> CountOf.count(set, row, counted.position(), index));
            }
        }
        return editor;
    }

    /** The cells of a stored row. They last until another row is edited or looked at. */
    public Cells cellsOf(byte[] stored) {
        return recent.cellsOf(stored);
    }

    /** Starts editing a stored row, or else a row of NULLs, and returns its cells. */
    public Cells edit(RowEditor row, byte @Nullable [] stored) {
        return row.edit(stored == null ? blank : stored).before();
    }

    public void clear(RowEditor row, int[] columns) {
        for (int column : columns) {
            overwrite(row, column, null);
        }
    }

    /** Sets a column other than through its strategy, which makes its index worthless. */
    public void overwrite(RowEditor row, int column, @Nullable Cell value) {
        row.set(column, value);
        if (indexes[column] != NO_INDEX) {
            row.clear(indexes[column]);
        }
    }

    /**
     * As {@link #overwrite}, for a value that goes on from the stored one. The history of an
     * aggregate does not describe its value, so that stays.
     */
    public void replace(RowEditor row, int column, @Nullable Cell value) {
        if (Cell.same(value, row.before().valueOrNull(column))) {
            return;
        }
        boolean keepsHistory =
                value != null
                        && spec.ordering() == Ordering.VERSION
                        && spec.columns()
                                .get(column)
                                .mergesBy(
                                        s ->
                                                s.versionRule().orElseThrow()
                                                        instanceof VersionRule.Commutative);
        if (keepsHistory) {
            row.set(column, value);
        } else {
            overwrite(row, column, value);
        }
    }

    private static Slot slotOf(Column column) {
        if (column.is(Role.EVENT_ONLY)) {
            return new Slot(Purpose.UNUSED, column.name(), "", column.type());
        }
        Family family = column.family();
        return family == null
                ? Slot.of(column)
                : new Slot(Purpose.COLUMN, column.name(), family.name(), column.type());
    }

    private Group familyGroup(CheckedSpec spec, Family family) {
        String label = "family '" + family.name() + "'";
        int[] own = positions(spec.columns(family.comparisonColumns()));
        return own.length > 0
                ? new Group(label, valuesOf(spec, family), own, own, true, spec.deleteMode(family))
                : new Group(
                        label,
                        valuesOf(spec, family),
                        positions(spec.comparisonColumns()),
                        addVersion(spec, Purpose.VERSION, family.name()),
                        false,
                        spec.deleteMode(family));
    }

    private static int[] valuesOf(CheckedSpec spec, @Nullable Family family) {
        return positions(
                spec.columns(Role.VALUE).stream()
                        .filter(column -> Objects.equals(column.family(), family))
                        .toList());
    }

    private int[] addVersion(CheckedSpec spec, Purpose purpose, String group) {
        return spec.comparisonColumns().stream()
                .mapToInt(column -> add(new Slot(purpose, column.name(), group, column.type())))
                .toArray();
    }

    private int addIndex(Column column) {
        Optional<String> form =
                column.is(Role.VALUE)
                        ? column.strategy().indexForm(column.type())
                        : Optional.empty();
        LogicalType type = Slot.of(Purpose.INDEX).type();
        return form.map(name -> add(new Slot(Purpose.INDEX, column.name(), name, type)))
                .orElse(NO_INDEX);
    }

    private int addHistory(Column column) {
        boolean keepsHistory =
                column.mergesBy(
                        s -> !(s.versionRule().orElseThrow() instanceof VersionRule.Newest));
        return keepsHistory
                ? add(
                        new Slot(
                                Purpose.HISTORY,
                                column.name(),
                                column.strategy().toString(),
                                Slot.of(Purpose.HISTORY).type()))
                : NO_INDEX;
    }

    /** A table's type is that of its versions: a family's own columns, and then the table's. */
    private void addVersionTables(CheckedSpec spec) {
        for (Family family : spec.families()) {
            if (!family.comparisonColumns().isEmpty()) {
                List<Column> columns = new ArrayList<>(spec.columns(family.comparisonColumns()));
                columns.addAll(spec.comparisonColumns());
                addVersionTable(family.name(), columns);
            }
        }
        if (!spec.comparisonColumns().isEmpty()) {
            addVersionTable("", spec.comparisonColumns());
        }
    }

    private void addVersionTable(String family, List<Column> columns) {
        RowType type =
                new RowType(
                        columns.stream()
                                .map(c -> new RowType.RowField(c.name(), c.type()))
                                .toList());
        Column first = columns.get(0);
        versionTables.put(
                first.position(), add(new Slot(Purpose.VERSION_TABLE, first.name(), family, type)));
    }

    private int add(Slot slot) {
        slots.add(slot);
        return slots.size() - 1;
    }
}
