package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.version.VersionTable.Origin;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Places the event that is being folded among the versions that its row has for one set of
 * comparison columns. It comes after every version that equals its own, since ties go by arrival.
 */
public final class Timeline {

    /** Where a stored row holds the table. */
    final int cell;

    final VersionColumns columns;
    final VersionTable table = new VersionTable();

    private final int[] ownColumns;
    private final int[] tableColumns;
    private final ByteWriter version = new ByteWriter();
    private Origin origin = Origin.EVENT;

    /** How the event compares with the newest version that the row had. */
    private int lead;

    private int eventId;
    private int lostTo;

    /** Neighbouring columns and paths tend to have the same version. */
    private int lastCompared;

    private boolean lastWasNewer;

    Timeline(CheckedSpec spec, Group group, int cell) {
        this.cell = cell;
        this.ownColumns = group.ownVersion() ? group.eventVersion() : new int[0];
        this.tableColumns = RowLayout.positions(spec.comparisonColumns());
        this.columns =
                new VersionColumns(
                        Arrays.stream(ownColumns).mapToObj(spec.columns()::get).toList(),
                        spec.comparisonColumns());
    }

    /** Starts on an event, at the version that it carries. */
    public void place(Cells event, Origin eventOrigin) {
        columns.write(event, version.reset());
        begin(eventOrigin);
    }

    /**
     * Starts on a delete that goes by the table's comparison columns, or that has no version and so
     * counts as the newest event. In a family with its own comparison columns, it comes just after
     * the last event that the table's make no newer.
     */
    public void placeByTableVersion(Cells delete, Cells row) {
        ByteWriter tableVersion = new ByteWriter();
        columns.write(delete.hasAnyValue(tableColumns) ? delete : row, tableVersion);
        columns.write(delete, version.reset());
        Cell last = Cell.of(eventVersion().toByteArray());
        for (int id : ownColumns.length == 0 ? new int[0] : table.ids()) {
            Cell candidate = table.version(id);
            if (columns.compareTableColumns(candidate, tableVersion.contents()) <= 0
                    && columns.compare(candidate, last) > 0) {
                last = candidate;
            }
        }
        columns.writeCombined(last, tableVersion.contents(), version.reset());
        begin(Origin.DELETE);
    }

    /** Starts on the version that the given cells of a stored row hold. */
    void place(Cells row, int[] cells, Origin rowOrigin) {
        columns.write(row, cells, version.reset());
        begin(rowOrigin);
    }

    void place(Cell known, Origin knownOrigin) {
        version.reset().write(known);
        begin(knownOrigin);
    }

    private void begin(Origin eventOrigin) {
        origin = eventOrigin;
        eventId = VersionTable.NONE;
        lostTo = VersionTable.NONE;
        lastCompared = VersionTable.NONE;
        lead = VersionTable.isKnown(table.newest()) ? compareWith(table.newest()) : 1;
    }

    /** Whether the row holds nothing that is newer than the event. */
    public boolean isEventNewest() {
        return lead >= 0;
    }

    /** Whether the whole row was deleted at a newer version, to which the event then loses. */
    public boolean isBeforeDelete(Cells event) {
        if (!VersionTable.isKnown(table.deleted())) {
            return false;
        }
        place(event, Origin.EVENT);
        return losesTo(table.deleted());
    }

    /** Remembers the event's version if it is the newest, even if it changes no value. */
    public void recordEvent() {
        if (isEventNewest()) {
            event();
        }
    }

    /** Remembers the event as a delete of the whole row. */
    public void recordDelete() {
        table.setDeleted(newerOf(table.deleted()));
    }

    /** A delete or a snapshot that some of the event has lost to, if any. */
    public @Nullable Loss loss() {
        return lostTo == VersionTable.NONE
                ? null
                : new Loss(
                        table.origin(lostTo),
                        columns.describe(table.version(lostTo)),
                        describeEvent());
    }

    /** A version that an event has lost to, and the event's, as text for a report. */
    public record Loss(Origin origin, Supplier<String> stored, Supplier<String> event) {}

    public Supplier<String> describeEvent() {
        return columns.describe(eventVersion());
    }

    Cell eventVersion() {
        return version.contents();
    }

    /** The id of the event's version. Asking for it adds the version to the table. */
    int event() {
        if (eventId == VersionTable.NONE) {
            eventId =
                    lead > 0
                            ? table.addNewest(eventVersion(), origin)
                            : table.idOf(eventVersion(), origin);
        }
        return eventId;
    }

    /** Whether the id stands for a version that is newer than the event's. */
    boolean isNewer(int id) {
        if (isEventNewest() || !VersionTable.isKnown(id)) {
            return false;
        }
        if (id != lastCompared) {
            lastCompared = id;
            lastWasNewer = compareWith(id) < 0;
        }
        return lastWasNewer;
    }

    /** The given id or the event's, whichever is newer. */
    int newerOf(int id) {
        return isNewer(id) ? id : event();
    }

    /** As {@link #isNewer}, where a newer version means that a part of the event is dropped. */
    boolean losesTo(int id) {
        boolean loses = isNewer(id);
        if (loses && table.origin(id) != Origin.EVENT) {
            lostTo = id;
        }
        return loses;
    }

    private int compareWith(int id) {
        return columns.compare(eventVersion(), table.version(id));
    }
}
