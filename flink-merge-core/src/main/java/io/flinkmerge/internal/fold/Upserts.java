package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Applies an event that is no delete through the strategies of its columns. */
final class Upserts {

    private final RowLayout layout;
    private final RowEditor row;
    private final Groups groups;
    private final VersionPolicy versions;
    private final EventChecks checks;
    private final Cells built;

    Upserts(
            RowLayout layout,
            RowEditor row,
            Groups groups,
            VersionPolicy versions,
            EventChecks checks) {
        this.layout = layout;
        this.row = row;
        this.groups = groups;
        this.versions = versions;
        this.checks = checks;
        this.built = new Cells(layout.columnCount());
    }

    FoldResult apply(byte @Nullable [] stored, Cells event, Problems problems) {
        Cells before = layout.edit(row, stored);
        boolean exists = stored != null && RowStatus.of(before, layout) == RowStatus.PRESENT;
        List<Group> written = groups.of(event);
        if (!groups.checkWhole(event, written, problems)
                || !versions.upsert(event, written, row, exists, problems)) {
            return problems.refused(stored);
        }
        return commit(stored, event, exists, problems);
    }

    /** Builds the row that is being edited, unless an error or its size rejects the event. */
    FoldResult commit(byte @Nullable [] stored, Cells event, boolean exists, Problems problems) {
        if (problems.rejectsEvent()) {
            return problems.refused(stored);
        }
        if (!exists) {
            row.copy(event, layout.key(), layout.key());
            RowStatus.PRESENT.setIn(row, layout);
        }
        byte[] after = row.build();
        if (versions.endsInDelete() && !built.pointTo(after).hasAnyValue(layout.values())) {
            row.clear(layout.hidden());
            RowStatus.TOMBSTONE.setIn(row, layout);
            after = row.build();
        }
        return checks.fits(row.before(), after, problems)
                ? problems.accepted(stored, after)
                : problems.refused(stored);
    }
}
