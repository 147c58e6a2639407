package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.strategy.CountOf;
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
    private final Stamps stamps;
    private final int[] withHistory;
    private final Lateness lateness;

    UnversionedRows(RowLayout layout, RowVersions versions, Stamps stamps, Lateness lateness) {
        this.stamps = stamps;
        this.withHistory =
                Arrays.stream(layout.values()).filter(c -> layout.index(c) >= 0).toArray();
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
            if (lacksVersion(position, row)) {
                return true;
            }
        }
        for (int position : withHistory) {
            if (versions.column(position).lacksHistory(row)) {
                return true;
            }
        }
        return false;
    }

    /** Adds whatever the editor's row lacks. */
    void complete(RowEditor editor, boolean isTombstone) {
        Cells row = editor.before();
        if (!row.hasValue(layout.stamps())) {
            stamps.endsInDelete = isTombstone;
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
        for (int position : withHistory) {
            if (versions.column(position).lacksHistory(row)) {
                versions.column(position).startHistory(editor);
            }
        }
    }

    /** Whether the row has a value whose version is not recorded. A count has none of its own. */
    private boolean lacksVersion(int position, Cells row) {
        return stamps.ids[position] == VersionTable.NONE
                && row.hasValue(position)
                && !(layout.spec().columns().get(position).strategy() instanceof CountOf);
    }

    private void addVersion(Group group, Cells row) {
        int id = versions.timelineOf(group).event();
        for (int position : group.values()) {
            if (lacksVersion(position, row)) {
                stamps.ids[position] = id;
            }
        }
    }

    private void addDeletes(Group group, Cells row, boolean isTombstone) {
        Timeline timeline = versions.timelineOf(group);
        // An empty group that has a version was deleted at it, if it can have been.
        if ((isTombstone || group.onDelete() == DeleteMode.CLEAR_FAMILIES)
                && !row.hasAnyValue(group.values())) {
            Arrays.stream(group.values()).forEach(c -> stamps.ids[c] = timeline.event());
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
