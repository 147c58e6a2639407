package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.rejects.RejectReason;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;

/** Applies an event that is no delete through the strategies of its columns. */
final class Upserts {

    private final RowLayout layout;
    private final RowEditor row;
    private final Groups groups;
    private final VersionPolicy versions;
    private final EventChecks checks;
    private final Cells built;
    private final int[] versionColumns;

    Upserts(RowLayout layout, Groups groups, VersionPolicy versions, EventChecks checks) {
        this.layout = layout;
        this.row = layout.newEditor();
        this.groups = groups;
        this.versions = versions;
        this.checks = checks;
        this.built = new Cells(layout.columnCount());
        this.versionColumns =
                layout.groups().stream()
                        .flatMapToInt(group -> Arrays.stream(group.eventVersion()))
                        .distinct()
                        .toArray();
    }

    FoldResult apply(byte @Nullable [] stored, Cells event, Problems problems) {
        Cells before = layout.edit(row, stored);
        boolean exists = stored != null && RowStatus.of(before, layout) == RowStatus.PRESENT;
        List<Group> written = groups.of(event);
        if (!groups.checkWhole(event, written, problems)
                || !versions.upsert(event, written, row, exists, problems)) {
            return problems.refused(stored);
        }
        return commit(row, stored, event, exists, problems);
    }

    /**
     * The event with the stored version in place of one that it supplies as NULL, as a snapshot's
     * row may.
     */
    Cells inItsTurn(byte @Nullable [] stored, Cells event) {
        RowEditor turned = null;
        for (int column : versionColumns) {
            if (stored != null && !event.hasValue(column) && event.isSupplied(column)) {
                turned =
                        turned == null
                                ? new RowEditor(layout.columnCount()).edit(event.bytes())
                                : turned;
                turned.set(column, cellsOf(stored).valueOrNull(column));
            }
        }
        return turned == null ? event : new Cells(layout.columnCount()).pointTo(turned.build());
    }

    /** The cells of a stored row. They stay found for an {@link #apply} that follows. */
    Cells cellsOf(byte[] stored) {
        return row.edit(stored).before();
    }

    /** Whether a live row has the versions that it needs, and whole families where it must. */
    boolean admitsLiveRow(Cells sent, Problems problems) {
        List<Group> written = groups.of(sent);
        for (Group group : written) {
            if (group.eventVersion().length > 0 && !sent.hasAnyValue(group.eventVersion())) {
                problems.add(
                        new Problem(
                                RejectReason.MISSING_COMPARISON,
                                "no comparison value for " + group.label()));
                return false;
            }
        }
        return groups.checkWhole(sent, written, problems);
    }

    /** As {@link #commit}, for a row that has its values already. */
    FoldResult commitLiveRow(
            byte @Nullable [] stored, byte[] values, Cells event, Problems problems) {
        if (problems.hasError() || !checks.fits(layout.edit(row, stored), values, problems)) {
            return problems.refused(stored);
        }
        if (!layout.edit(row, values).hasAnyValue(layout.key())) {
            row.copy(event, layout.key(), layout.key());
        }
        RowStatus.PRESENT.setIn(row, layout);
        return problems.of(FoldResult.Outcome.APPLIED, row.build());
    }

    /** Builds the row that is being edited, unless an error or its size rejects the event. */
    FoldResult commit(
            RowEditor edit,
            byte @Nullable [] stored,
            Cells event,
            boolean exists,
            Problems problems) {
        if (problems.rejectsEvent()) {
            return problems.refused(stored);
        }
        if (!exists) {
            edit.copy(event, layout.key(), layout.key());
            RowStatus.PRESENT.setIn(edit, layout);
        }
        byte[] after = edit.build();
        if (versions.endsInDelete() && !built.pointTo(after).hasAnyValue(layout.values())) {
            edit.clear(layout.hidden());
            RowStatus.TOMBSTONE.setIn(edit, layout);
            after = edit.build();
        }
        return checks.fits(edit.before(), after, problems)
                ? problems.accepted(stored, after)
                : problems.refused(stored);
    }
}
