package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.version.VersionTable.Origin;
import io.flinkmerge.mode.DeleteMode;

import java.util.Arrays;

/**
 * Gives versions to rows whose events are not known: those of the target, and those that a job with
 * another ordering, schema or strategy has saved. Such a row counts as one event for each group,
 * which supplied the columns that are not NULL.
 */
final class UnversionedRows {

    private final RowLayout layout;
    private final RowVersions versions;
    private final Lateness lateness;

    UnversionedRows(RowLayout layout, RowVersions versions, Lateness lateness) {
        this.layout = layout;
        this.versions = versions;
        this.lateness = lateness;
    }

    /** Leaves the histories to the row's first event, which many rows of a target never get. */
    void startFromTarget(Cells targetRow) {
        for (Group group : versions.groups()) {
            versions.timelineOf(group).place(targetRow, Origin.SNAPSHOT);
            addVersion(group, targetRow);
        }
        versions.timelines().forEach(lateness::enterState);
    }

    boolean isIncomplete(Cells row) {
        for (Timeline timeline : versions.timelines()) {
            if (!row.hasValue(timeline.cell)) {
                return true;
            }
        }
        for (int position : layout.values()) {
            VersionedColumn column = versions.column(position);
            if (column.lacksVersion(row) || column.lacksHistory(row)) {
                return true;
            }
        }
        return false;
    }

    /** Adds whatever the editor's row lacks. */
    void complete(RowEditor editor, boolean isTombstone) {
        Cells row = editor.before();
        if (!row.hasValue(layout.stamps())) {
            versions.setEndsInDelete(isTombstone);
        }
        for (Group group : versions.groups()) {
            Timeline timeline = versions.timelineOf(group);
            timeline.place(row, group.storedVersion(), Origin.SNAPSHOT);
            addVersion(group, row);
            if (!row.hasValue(timeline.cell)) {
                addDeletes(group, row, isTombstone);
            }
        }
        versions.timelines().stream()
                .filter(timeline -> !row.hasValue(timeline.cell))
                .forEach(lateness::enterState);
        for (int position : layout.values()) {
            if (versions.column(position).lacksHistory(row)) {
                versions.column(position).startHistory(editor);
            }
        }
    }

    private void addVersion(Group group, Cells row) {
        int id = versions.timelineOf(group).event();
        for (int position : group.values()) {
            if (versions.column(position).lacksVersion(row)) {
                versions.column(position).newest = id;
            }
        }
    }

    private void addDeletes(Group group, Cells row, boolean isTombstone) {
        Timeline timeline = versions.timelineOf(group);
        // An empty group that has a version was deleted at it, if it can have been.
        if ((isTombstone || group.onDelete() == DeleteMode.CLEAR_FAMILIES)
                && !row.hasAnyValue(group.values())) {
            Arrays.stream(group.values())
                    .forEach(c -> versions.column(c).newest = timeline.event());
        }
        int[] deletedAt =
                layout.deletedAt().length == 0 && isTombstone
                        ? layout.tableVersion()
                        : layout.deletedAt();
        if (!group.ownVersion() && row.hasAnyValue(deletedAt)) {
            timeline.place(row, deletedAt, Origin.DELETE);
            timeline.recordDelete();
        }
    }
}
