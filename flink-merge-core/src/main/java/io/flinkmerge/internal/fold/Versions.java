package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.mode.ComparisonMode;
import io.flinkmerge.rejects.RejectReason;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** Judges an event by its comparison values, and records them once it is accepted. */
final class Versions {

    private static final Problem OLDER_THAN_DELETE =
            new Problem(RejectReason.STALE, "the row was deleted at a newer version");
    private static final Problem SEVERAL_VALUES =
            new Problem(
                    RejectReason.MISSING_COMPARISON,
                    "independent comparison columns need exactly one value in each event");

    private final Attempt attempt;
    private final Cells event;
    private final Cells stored;
    private final RowLayout layout;
    private final VersionOrder order;
    private final boolean independent;
    private final int[] table;

    Versions(CheckedSpec spec, Attempt attempt) {
        this.attempt = attempt;
        this.event = attempt.event;
        this.stored = attempt.row.before();
        this.layout = attempt.layout;
        this.order = new VersionOrder(spec);
        this.independent = spec.comparisonMode() == ComparisonMode.INDEPENDENT;
        this.table = layout.tableVersion();
    }

    boolean eventHasTableVersion() {
        return event.hasAnyValue(table);
    }

    /** Why the group cannot take the event; null if it can. */
    @Nullable Problem objection(Group group) {
        int[] columns = group.eventVersion();
        if (columns.length == 0) {
            return null;
        }
        if (!event.hasAnyValue(columns)) {
            return new Problem(
                    RejectReason.MISSING_COMPARISON, "no comparison value for " + group.label());
        }
        if (independent) {
            return objectionToDelete();
        }
        if (isOlderThanDelete()) {
            return OLDER_THAN_DELETE;
        }
        return isOlder(columns, group.storedVersion()) ? stale(group.label()) : null;
    }

    /** Why the event cannot remove the whole row; null if it can. */
    @Nullable Problem objectionToDelete() {
        if (!eventHasTableVersion()) {
            return null;
        }
        int[] columns = comparedColumns();
        if (independent && columns.length > 1) {
            return SEVERAL_VALUES;
        }
        return isOlder(columns, columns) ? stale("the row") : null;
    }

    /** Records that the group has taken the event. */
    void advance(Group group) {
        if (!independent) {
            attempt.row.copy(event, group.eventVersion(), group.storedVersion());
        }
    }

    /** Makes the row's comparison columns show the newest version that the key has accepted. */
    void advanceRow() {
        int[] columns = comparedColumns();
        if (!isOlder(columns, columns)) {
            attempt.row.copy(event, columns, columns);
        }
    }

    /** Records a delete of the whole row. */
    void advanceForDelete() {
        if (eventHasTableVersion()) {
            advanceRow();
            attempt.row.copy(event, table, layout.deletedAt());
        }
        for (Group group : layout.groups()) {
            if (group.ownVersion() && !isOlder(group.eventVersion(), group.storedVersion())) {
                advance(group);
            }
        }
    }

    /** Whether the event carries any version that a tombstone could remember. */
    boolean eventHasVersion() {
        return layout.groups().stream().anyMatch(group -> event.hasAnyValue(group.eventVersion()));
    }

    private boolean isOlderThanDelete() {
        return layout.deletedAt().length > 0
                && eventHasTableVersion()
                && isOlder(table, layout.deletedAt());
    }

    private int[] comparedColumns() {
        return independent ? Arrays.stream(table).filter(event::hasValue).toArray() : table;
    }

    private boolean isOlder(int[] columns, int[] cells) {
        return order.compare(event, columns, stored, cells) < 0;
    }

    private static Problem stale(String what) {
        return new Problem(RejectReason.STALE, "a newer version is stored for " + what);
    }
}
