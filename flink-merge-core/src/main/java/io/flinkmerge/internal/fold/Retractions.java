package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.rejects.RejectReason;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Handles the {@code -U} of an updating query, which is usually the first half of an update and now
 * and then a delete. So it removes nothing: it hides what a delete would remove, and the {@code +U}
 * shows it again, however late it comes.
 */
final class Retractions {

    private final Attempt attempt;
    private final RowLayout layout;
    private final RowEditor row;
    private final Cells stored;
    private final Groups groups;
    private final Versions versions;
    private final boolean byFamily;

    Retractions(CheckedSpec spec, Attempt attempt, Groups groups, Versions versions) {
        this.attempt = attempt;
        this.layout = attempt.layout;
        this.row = attempt.row;
        this.stored = attempt.row.before();
        this.groups = groups;
        this.versions = versions;
        this.byFamily = spec.deleteMode() == DeleteMode.CLEAR_FAMILIES;
    }

    static BitSet hiddenIn(Cells row, RowLayout layout) {
        return row.hasValue(layout.hidden())
                ? BitSet.valueOf(row.value(layout.hidden()).toByteArray())
                : new BitSet();
    }

    /** The row after a {@code -U}. */
    byte[] hide(byte[] before) {
        if (RowStatus.of(attempt.edit(before), layout) == RowStatus.TOMBSTONE) {
            return before;
        }
        BitSet hidden = hiddenIn(stored, layout);
        List<Group> families = byFamily ? groups.touchedFamilies() : List.of();
        boolean accepted = families.isEmpty() && versions.objectionToDelete() == null;
        if (accepted) {
            Arrays.stream(layout.values()).forEach(hidden::set);
        }
        for (Group family : families) {
            Problem objection = versions.objection(family);
            if (objection == null || objection.reason() != RejectReason.STALE) {
                accepted = true;
                Arrays.stream(family.values()).forEach(hidden::set);
            }
        }
        if (!accepted) {
            return before;
        }
        setHidden(hidden);
        withdrawIfNothingShows(hidden);
        return row.build();
    }

    /** The row that a {@code +U} merges into: what its {@code -U} hid is back. */
    byte[] restore(byte[] before) {
        if (!isRetracted(attempt.edit(before))) {
            return before;
        }
        BitSet hidden = hiddenIn(stored, layout);
        List<Group> families = byFamily ? groups.touchedFamilies() : List.of();
        if (families.isEmpty()) {
            hidden.clear();
        }
        families.forEach(family -> Arrays.stream(family.values()).forEach(hidden::clear));
        setHidden(hidden);
        RowStatus.SHOWN.setIn(row, layout);
        return row.build();
    }

    /**
     * The row that a {@code +I} merges into. For the columns that it supplies, the retraction was a
     * delete after all. The others stay hidden, as their producer's {@code +U} may still come.
     */
    byte[] reclaim(byte[] before) {
        if (!isRetracted(attempt.edit(before))) {
            return before;
        }
        BitSet hidden = hiddenIn(stored, layout);
        for (int column : layout.values()) {
            if (hidden.get(column) && attempt.event.isSupplied(column)) {
                hidden.clear(column);
                layout.overwrite(row, column, null);
            }
        }
        setHidden(hidden);
        return row.build();
    }

    /** For the row that is being edited, after some of its values were cleared. */
    void withdrawIfNothingShows() {
        withdrawIfNothingShows(hiddenIn(stored, layout));
    }

    private void withdrawIfNothingShows(BitSet hidden) {
        if (Arrays.stream(layout.values()).noneMatch(c -> stored.hasValue(c) && !hidden.get(c))) {
            RowStatus.WITHDRAWN.setIn(row, layout);
        }
    }

    private boolean isRetracted(Cells cells) {
        return cells.hasValue(layout.hidden())
                || RowStatus.of(cells, layout) == RowStatus.WITHDRAWN;
    }

    private void setHidden(BitSet hidden) {
        row.set(layout.hidden(), hidden.isEmpty() ? null : Cell.of(hidden.toByteArray()));
    }
}
