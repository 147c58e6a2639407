package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * A {@code -U} that stays alone removes nothing for good. It hides what a delete would remove, and
 * a later {@code +U} shows that again.
 */
final class HiddenColumns {

    private final RowLayout layout;
    private final RowEditor row;
    private final GroupVersions versions;
    private final Deletes deletes;

    HiddenColumns(RowLayout layout, RowEditor row, GroupVersions versions, Deletes deletes) {
        this.layout = layout;
        this.row = row;
        this.versions = versions;
        this.deletes = deletes;
    }

    static BitSet in(Cells row, RowLayout layout) {
        return row.hasValue(layout.hidden())
                ? BitSet.valueOf(row.value(layout.hidden()).toByteArray())
                : new BitSet();
    }

    static void retractIfAllHidden(RowEditor row, BitSet hidden, RowLayout layout) {
        if (Arrays.stream(layout.values())
                .noneMatch(c -> row.before().hasValue(c) && !hidden.get(c))) {
            RowStatus.RETRACTED.setIn(row, layout);
        }
    }

    /** Whether the row is too new for this retraction to remove anything. */
    boolean isStale(byte[] stored, Cells event) {
        return removable(layout.edit(row, stored), event).isEmpty();
    }

    /** The row after a {@code -U}. */
    byte[] hide(byte[] before, Cells event) {
        Cells stored = layout.edit(row, before);
        List<Group> removed = removable(stored, event);
        if (removed.isEmpty() || RowStatus.of(stored, layout) == RowStatus.TOMBSTONE) {
            return before;
        }
        BitSet hidden = in(stored, layout);
        removed.forEach(group -> Arrays.stream(group.values()).forEach(hidden::set));
        setHidden(hidden);
        retractIfAllHidden(row, hidden, layout);
        return row.build();
    }

    /** The row that a {@code +U} merges into: what its {@code -U} hid is back. */
    byte[] restore(byte[] before, Cells event) {
        Cells stored = layout.edit(row, before);
        if (!isRetracted(stored)) {
            return before;
        }
        BitSet hidden = in(stored, layout);
        List<Group> families = deletes.clearedFamilies(event);
        if (families.isEmpty()) {
            hidden.clear();
        }
        families.forEach(family -> Arrays.stream(family.values()).forEach(hidden::clear));
        setHidden(hidden);
        RowStatus.PRESENT.setIn(row, layout);
        return row.build();
    }

    /**
     * The row that a {@code +I} merges into. For the columns that it supplies, the retraction was a
     * delete after all. The others stay hidden, as their producer's {@code +U} may still come.
     */
    byte[] reclaim(byte[] before, Cells event) {
        Cells stored = layout.edit(row, before);
        if (!isRetracted(stored)) {
            return before;
        }
        BitSet hidden = in(stored, layout);
        for (int column : layout.values()) {
            if (hidden.get(column) && event.isSupplied(column)) {
                hidden.clear(column);
                layout.overwrite(row, column, null);
            }
        }
        setHidden(hidden);
        return row.build();
    }

    private List<Group> removable(Cells stored, Cells event) {
        List<Group> families = deletes.clearedFamilies(event);
        if (families.isEmpty()) {
            return versions.objectionToDelete(event, stored) == null ? layout.groups() : List.of();
        }
        return families.stream()
                .filter(
                        family ->
                                !event.hasAnyValue(family.eventVersion())
                                        || versions.objection(event, family, stored) == null)
                .toList();
    }

    private boolean isRetracted(Cells cells) {
        return cells.hasValue(layout.hidden())
                || RowStatus.of(cells, layout) == RowStatus.RETRACTED;
    }

    private void setHidden(BitSet hidden) {
        row.set(layout.hidden(), hidden.isEmpty() ? null : Cell.of(hidden.toByteArray()));
    }
}
