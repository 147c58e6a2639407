package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.rejects.RejectReason;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Removes rows and clears families. */
final class Deletes {

    private final Attempt attempt;
    private final RowLayout layout;
    private final RowEditor row;
    private final Groups groups;
    private final Versions versions;
    private final Retractions retractions;
    private final boolean clearsFamilies;
    private final boolean keepsTombstones;

    Deletes(
            CheckedSpec spec,
            Attempt attempt,
            Groups groups,
            Versions versions,
            Retractions retractions) {
        this.attempt = attempt;
        this.layout = attempt.layout;
        this.row = attempt.row;
        this.groups = groups;
        this.versions = versions;
        this.retractions = retractions;
        this.clearsFamilies = spec.deleteMode() == DeleteMode.CLEAR_FAMILIES;
        this.keepsTombstones =
                layout.groups().stream().anyMatch(group -> group.eventVersion().length > 0);
    }

    /** The row after the event's delete: null for nothing, {@code stored} if it is refused. */
    byte @Nullable [] apply(byte @Nullable [] stored) {
        attempt.edit(stored);
        List<Group> families = clearsFamilies ? groups.touchedFamilies() : List.of();
        if (!families.isEmpty()) {
            return clearFamilies(stored, families);
        }
        Problem objection = versions.objectionToDelete();
        if (objection != null) {
            attempt.report(objection);
            return stored;
        }
        return stored == null && !versions.eventHasVersion() ? null : removeRow();
    }

    /** Turns the row that is being edited into a tombstone with the event's versions. */
    byte @Nullable [] removeRow() {
        if (!row.before().hasAnyValue(layout.key())) {
            row.copy(attempt.event, layout.key(), layout.key());
        }
        versions.advanceForDelete();
        return tombstone();
    }

    private byte @Nullable [] clearFamilies(byte @Nullable [] stored, List<Group> families) {
        boolean accepted = false;
        for (Group family : families) {
            Problem objection = versions.objection(family);
            // A delete without a comparison value applies.
            if (objection != null && objection.reason() == RejectReason.STALE) {
                attempt.report(objection);
                continue;
            }
            accepted = true;
            if (objection == null) {
                versions.advance(family);
            }
            clear(family.values());
        }
        if (!accepted) {
            return stored;
        }
        row.copy(attempt.event, layout.key(), layout.key());
        versions.advanceRow();
        Cells cleared = attempt.edit(row.build());
        if (!cleared.hasAnyValue(layout.values())) {
            return tombstone();
        }
        retractions.withdrawIfNothingShows();
        return row.build();
    }

    private byte @Nullable [] tombstone() {
        if (!keepsTombstones) {
            return null;
        }
        clear(layout.values());
        row.clear(layout.hidden());
        RowStatus.TOMBSTONE.setIn(row, layout);
        return row.build();
    }

    private void clear(int[] columns) {
        for (int column : columns) {
            layout.overwrite(row, column, null);
        }
    }
}
