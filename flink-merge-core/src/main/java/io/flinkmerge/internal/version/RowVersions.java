package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.ColumnMerger;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

import static java.util.Objects.requireNonNull;

/**
 * All that {@code version} ordering remembers of the row that is being edited. One instance is
 * loaded with row after row.
 *
 * <p>They lie in the row's {@link Stamps}, its {@link VersionTable}s and its columns' histories.
 */
public final class RowVersions {

    /** Unused versions may grow a row by this fraction of its size before they are dropped. */
    private static final int SLACK_DIVISOR = 16;

    private final RowLayout layout;
    private final Lateness lateness;
    private final long maxRowSize;
    private final List<Timeline> timelines = new ArrayList<>();
    private final List<Group> groups;

    /** By the position of their first comparison column. */
    private final @Nullable Timeline[] byColumn;

    private final @Nullable VersionedColumn[] columns;
    private final UnversionedRows unversioned;
    private final ByteWriter scratch = new ByteWriter();
    private final Stamps stamps;
    private final int[] withoutVersion;

    /**
     * Prepares for the rows of one table.
     *
     * @param mergers gives the merger of a column's strategy
     */
    public RowVersions(
            CheckedSpec spec,
            RowLayout layout,
            Lateness lateness,
            Function<Column, ColumnMerger> mergers) {
        this.layout = layout;
        this.lateness = lateness;
        this.stamps = new Stamps(layout.columnCount());
        this.unversioned = new UnversionedRows(layout, this, stamps, lateness);
        this.maxRowSize = spec.maxRowSize().getBytes();
        this.columns = new VersionedColumn[layout.columnCount()];
        this.byColumn = new Timeline[layout.columnCount()];
        this.groups =
                layout.groups().stream().filter(group -> group.eventVersion().length > 0).toList();
        for (Group group : groups) {
            if (byColumn[group.eventVersion()[0]] == null) {
                Timeline added = new Timeline(spec, group, layout.versions(group));
                byColumn[group.eventVersion()[0]] = added;
                timelines.add(added);
            }
            for (int position : group.values()) {
                Column column = spec.columns().get(position);
                columns[position] =
                        new VersionedColumn(
                                column,
                                layout.index(position),
                                mergers.apply(column),
                                timelineOf(group),
                                stamps);
            }
        }
        withoutVersion =
                IntStream.range(0, columns.length).filter(c -> columns[c] == null).toArray();
    }

    /**
     * The groups that have comparison columns; last, if it has, that of the columns in no family.
     */
    public List<Group> groups() {
        return groups;
    }

    /** The timeline of a group that has comparison columns. Several groups may share it. */
    public Timeline timelineOf(Group group) {
        return requireNonNull(byColumn[group.eventVersion()[0]]);
    }

    List<Timeline> timelines() {
        return timelines;
    }

    public VersionedColumn column(int position) {
        return requireNonNull(columns[position]);
    }

    /** Whether the key's newest event is a delete. */
    public boolean endsInDelete() {
        return stamps.endsInDelete;
    }

    public void setEndsInDelete(boolean isDelete) {
        stamps.endsInDelete = isDelete;
    }

    /**
     * Loads the editor's row. The editor may move on to an equivalent one: with the versions that
     * the row lacked, in today's form, or without those that have made it too large.
     */
    public void open(RowEditor row, boolean isTombstone) {
        Cells stored = row.before();
        load(stored);
        if (!stored.hasAnyValue(layout.key())) {
            timelines.forEach(lateness::enterState);
        } else if (unversioned.isIncomplete(stored)) {
            unversioned.complete(row, isTombstone);
            moveOn(row);
        } else if (stamps.isOfOldForm) {
            moveOn(row);
        }
        // A row whose versions have met their limit takes no event until some are forgotten.
        if (lateness.isBounded() && stored.bytes().length > maxRowSize) {
            saveCompacted(row);
        }
    }

    /** Counts a row of the target as one event that supplied the columns which are not NULL. */
    public void startFromTarget(Cells targetRow, RowEditor row) {
        load(row.before());
        unversioned.startFromTarget(targetRow);
        save(row);
    }

    /** Leaves it to the next {@link #open} to give these columns their group's version. */
    public void forget(BitSet positions, RowEditor row) {
        if (row.before().hasValue(layout.stamps())) {
            load(row.before());
            positions.stream().forEach(position -> stamps.ids[position] = VersionTable.NONE);
            save(row);
        }
    }

    /** Writes what has changed into the edit, and now and then drops the unused versions. */
    public void save(RowEditor row) {
        for (Timeline timeline : timelines) {
            if (timeline.table.needsCompaction()) {
                compact(timeline, row);
            }
            timeline.table.writeTo(row.replace(timeline.cell));
        }
        row.set(layout.stamps(), stamps.writeTo(scratch));
    }

    /** Completes the edit, and moves the editor on to its result without unused versions. */
    public void saveCompacted(RowEditor row) {
        timelines.forEach(timeline -> compact(timeline, row));
        moveOn(row);
    }

    private void load(Cells row) {
        stamps.load(row.valueOrNull(layout.stamps()));
        // A restore may have made a comparison column of a value, whose id nobody would keep up.
        for (int position : withoutVersion) {
            stamps.ids[position] = VersionTable.NONE;
        }
        for (Timeline timeline : timelines) {
            timeline.table.load(row.valueOrNull(timeline.cell));
        }
    }

    private void compact(Timeline timeline, RowEditor row) {
        timeline.table.raiseHorizon(lateness.horizonOf(timeline));
        IntUnaryOperator ids = timeline.table.beginCompaction(timeline.columns);
        for (VersionedColumn column : columns) {
            if (column != null && column.timeline == timeline) {
                column.renumber(ids, row);
            }
        }
        timeline.table.endCompaction(row.before().bytes().length / SLACK_DIVISOR);
    }

    private void moveOn(RowEditor row) {
        save(row);
        row.edit(row.build());
    }
}
