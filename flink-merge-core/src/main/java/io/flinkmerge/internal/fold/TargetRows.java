package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.InputRow.Role;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.Strategy;
import io.flinkmerge.mode.Ordering;

import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;

import static java.util.Objects.requireNonNull;

/** Makes stored rows of a target's, and tells what of a stored row a target cannot hold. */
public final class TargetRows {

    private final RowLayout layout;
    private final VersionPolicy versions;
    private final EventChecks checks;
    private final RequiredColumns required;
    private final VersionOrder order;
    private final KeyText keyText;
    private final RowEditor editor;
    private final Cells found;
    private final boolean keepsVersions;
    private final int[] written;

    TargetRows(
            RowLayout layout,
            VersionPolicy versions,
            EventChecks checks,
            RequiredColumns required) {
        CheckedSpec spec = layout.spec();
        this.layout = layout;
        this.versions = versions;
        this.checks = checks;
        this.required = required;
        this.order = new VersionOrder(spec);
        this.keyText = new KeyText(spec);
        this.editor = layout.newEditor();
        this.found = new Cells(layout.events().layout().size());
        this.written =
                RowLayout.positions(
                        spec.writtenColumns().stream()
                                .filter(c -> !c.is(Column.Role.KEY))
                                .toList());
        boolean writesVersions =
                spec.writtenColumns().containsAll(spec.columns(Column.Role.COMPARISON))
                        && spec.writtenColumns()
                                .containsAll(spec.columns(Column.Role.FAMILY_COMPARISON));
        this.keepsVersions =
                spec.ordering() == Ordering.VERSION
                        || layout.deletedAt().length > 0
                        || !writesVersions;
    }

    /**
     * The stored form of a row that a target holds, whose version is that of all its groups. Null
     * if the record removes the row, or has no whole key.
     */
    public byte @Nullable [] initial(Event record) {
        if (record.kind() == RowKind.DELETE || record.kind() == RowKind.UPDATE_BEFORE) {
            return null;
        }
        checks.checkTargetRow(found.pointTo(record.cells()), () -> keyText.of(record.key()));
        if (!record.key().isWhole()) {
            return null;
        }
        layout.edit(editor, null);
        editor.copy(found, layout.key(), layout.key());
        editor.copy(found, layout.values(), layout.values());
        editor.copy(found, layout.tableVersion(), layout.tableVersion());
        versions.startFromTarget(found, editor);
        return editor.build();
    }

    /**
     * The row that a target holds now, with as much of what state remembers as is still true.
     *
     * @param record null if the target has no such row
     * @param unchanged whether the target's value in a column is the remembered one, as it stores
     *     that. It is asked where their bytes differ.
     */
    public byte @Nullable [] current(
            byte @Nullable [] remembered, @Nullable Event record, IntPredicate unchanged) {
        if (remembered == null) {
            return record == null ? null : initial(record);
        }
        boolean wasWritten = isPresent(remembered) && required.missingIn(remembered) == null;
        if (record == null) {
            return wasWritten ? withInputRowsOf(remembered, null) : remembered;
        }
        if (!wasWritten && !countsDown(remembered)) {
            return withInputRowsOf(remembered, initial(record));
        }
        checks.checkTargetRow(found.pointTo(record.cells()), () -> keyText.of(record.key()));
        Cells stored = layout.edit(editor, remembered);
        BitSet changed = new BitSet();
        for (int column : written) {
            changed.set(
                    column,
                    !Cell.same(found.valueOrNull(column), stored.valueOrNull(column))
                            && !unchanged.test(column));
        }
        if (changed.isEmpty()) {
            return remembered;
        }
        for (Group group : layout.groups()) {
            int[] version = group.eventVersion();
            if (Arrays.stream(version).anyMatch(changed::get)
                    && order.compare(found, version, stored, version) < 0) {
                // Somebody has put the version back, so none of ours counts any more.
                return withInputRowsOf(remembered, initial(record));
            }
        }
        return withInputRowsOf(remembered, withChanges(changed));
    }

    /** The row with the values that an event supplies, whatever their strategies and versions. */
    public byte[] assign(byte @Nullable [] stored, Event values) {
        found.pointTo(values.cells());
        if (!isPresent(stored)) {
            byte[] fresh = requireNonNull(initial(values));
            return stored == null ? fresh : requireNonNull(withInputRowsOf(stored, fresh));
        }
        layout.edit(editor, stored);
        BitSet supplied = new BitSet();
        Arrays.stream(written).filter(found::isSupplied).forEach(supplied::set);
        return withChanges(supplied);
    }

    /** Whether a target that has taken the row could give all of it back. */
    public boolean isAllInTarget(byte[] stored) {
        return !keepsVersions
                && !countsDown(stored)
                && isPresent(stored)
                && required.missingIn(stored) == null
                && entriesOf(stored).stream().allMatch(TargetRows::isStart);
    }

    /**
     * For a row that the target has taken. If it lacks a required value, the target had the rest.
     */
    public byte @Nullable [] unlessPartial(byte @Nullable [] row) {
        return row != null && isPresent(row) && required.missingIn(row) != null
                ? withInputRowsOf(row, null)
                : row;
    }

    /** Whether any row of the table has versions that its columns do not show. */
    public boolean keepsVersions() {
        return keepsVersions;
    }

    /**
     * Whether a key could start again from the target, and lose no more than versions. Its one live
     * row is then the target's.
     */
    public boolean canStartAgain(byte[] stored) {
        List<InputRow> entries =
                entriesOf(stored).stream()
                        .filter(entry -> !isStart(entry) && entry.role() != Role.START)
                        .toList();
        return required.missingIn(stored) == null
                && (entries.isEmpty()
                        || (entries.size() == 1
                                && entries.get(0).role() == Role.LIVE
                                && entries.get(0).number() == 1
                                && !layout.spec().columns().stream()
                                        .anyMatch(c -> c.mergesBy(Strategy::gathers))));
    }

    /** Whether the stored row is neither missing nor deleted. */
    public boolean isPresent(byte @Nullable [] stored) {
        return stored != null
                && RowStatus.of(layout.edit(editor, stored), layout) == RowStatus.PRESENT;
    }

    /** Takes these columns from the target's row into the one that is being edited. */
    private byte[] withChanges(BitSet changed) {
        changed.stream()
                .forEach(column -> layout.overwrite(editor, column, found.valueOrNull(column)));
        BitSet values = new BitSet();
        for (Group group : layout.groups()) {
            if (Arrays.stream(group.values()).anyMatch(changed::get)
                    && found.hasAnyValue(group.eventVersion())) {
                editor.copy(found, group.eventVersion(), group.storedVersion());
            }
            // A column that was emptied keeps its version, so that no late event fills it again.
            Arrays.stream(group.values())
                    .filter(c -> changed.get(c) && found.hasValue(c))
                    .forEach(values::set);
        }
        versions.forgetVersions(values, editor);
        if (layout.lastEvent() >= 0) {
            // The change starts the time to its expiry again.
            editor.clear(layout.lastEvent());
        }
        return editor.build();
    }

    /** The row, or else a tombstone, with the live rows and open retractions of another. */
    private byte @Nullable [] withInputRowsOf(byte[] remembered, byte @Nullable [] row) {
        List<InputRow> entries = entriesOf(remembered);
        if (entries.stream().allMatch(TargetRows::isStart)) {
            return row;
        }
        if (row != null && entries.stream().noneMatch(TargetRows::isStart)) {
            entries.add(InputRow.of(Role.START));
        }
        layout.edit(editor, row);
        if (row == null) {
            editor.copy(
                    new Cells(layout.columnCount()).pointTo(remembered),
                    layout.key(),
                    layout.key());
            RowStatus.TOMBSTONE.setIn(editor, layout);
        }
        editor.set(layout.inputRows(), InputRow.write(entries));
        return editor.build();
    }

    private boolean countsDown(byte[] stored) {
        return layout.lastEvent() >= 0 && layout.edit(editor, stored).hasValue(layout.lastEvent());
    }

    private List<InputRow> entriesOf(byte[] stored) {
        return InputRow.read(layout.edit(editor, stored).valueOrNull(layout.inputRows()));
    }

    private static boolean isStart(InputRow entry) {
        return (entry.role() == Role.START && !entry.is(InputRow.Flag.MADE_BY_LIVE_ROWS))
                || entry.role() == Role.UNREMEMBERED
                || entry.role() == Role.FORGOTTEN;
    }
}
