package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.BadValueException;
import io.flinkmerge.internal.strategy.ColumnMerger;
import io.flinkmerge.internal.version.History.Remainder;
import io.flinkmerge.internal.version.History.Tracked;
import io.flinkmerge.internal.version.VersionTable.Origin;

import org.jspecify.annotations.Nullable;

import java.util.function.IntUnaryOperator;

import static java.util.Objects.requireNonNull;

/**
 * One value column under {@code version} ordering.
 *
 * <p>It remembers the newest version that reached it, which for a NULL is the one that cleared it.
 * A value that is built from several events has a history cell too. That starts with the version of
 * the last clear, before which no event counts; the rest is the {@link History}'s.
 */
public final class VersionedColumn {

    final Timeline timeline;

    private final int cell;
    private final int historyCell;
    private final ColumnMerger merger;
    private final @Nullable History history;
    private final ByteWriter written = new ByteWriter();

    /** The ids of the row that is being edited, among them this column's. */
    private final int[] stamps;

    private int newestBefore;
    private int cleared;
    private @Nullable Tracked stored;

    VersionedColumn(
            Column column, int historyCell, ColumnMerger merger, Timeline timeline, Stamps stamps) {
        this.stamps = stamps.ids;
        this.cell = column.position();
        this.historyCell = historyCell;
        this.timeline = timeline;
        this.merger = merger;
        this.history = Histories.of(column, merger, timeline);
    }

    /** Whether the event's value counts. If it does, {@link #merge} is to follow. */
    public boolean admit(Cells row) {
        read(row);
        if (timeline.losesTo(cleared)) {
            return false;
        }
        newestBefore = stamps[cell];
        stamps[cell] = timeline.newerOf(newestBefore);
        return true;
    }

    /** Takes the place of the strategy's {@link ColumnMerger}, and throws as that would. */
    public void merge(Cell incoming, RowEditor row) throws Exception {
        if (history == null) {
            merger.merge(incoming, row);
            return;
        }
        written.reset().writeNumber(cleared);
        int header = written.size();
        try {
            history.merge(stored, incoming, row, written);
        } catch (BadValueException e) {
            if (written.size() == header) {
                stamps[cell] = newestBefore;
            } else {
                row.set(historyCell, written.contents());
            }
            throw e;
        }
        row.set(historyCell, written.contents());
    }

    /**
     * Removes what is no newer than the event.
     *
     * @return false if the value stays although some of its events are no newer
     */
    public boolean clear(RowEditor row) {
        if (!timeline.losesTo(stamps[cell])) {
            stamps[cell] = timeline.event();
            row.clear(cell);
            if (history != null) {
                row.clear(historyCell);
            }
            return true;
        }
        read(row.before());
        if (history == null || stored == null || timeline.losesTo(cleared)) {
            return true;
        }
        written.reset().writeNumber(timeline.event());
        Remainder remainder = history.removeOlder(stored, row, written);
        row.set(historyCell, written.contents());
        return remainder == Remainder.EXACT;
    }

    /** Whether the row has a value without the history that it needs. */
    boolean lacksHistory(Cells row) {
        return history != null && row.hasValue(cell) && !row.hasValue(historyCell);
    }

    /**
     * Makes the value count as one event at the column's version. If it had a history and lost it,
     * to a new type or strategy, nobody knows what it removed, so older events are kept out.
     */
    void startHistory(RowEditor row) {
        VersionTable table = timeline.table;
        int newest = stamps[cell];
        boolean known = VersionTable.isKnown(newest);
        boolean lostOne = known && table.origin(newest) != Origin.SNAPSHOT;
        timeline.place(known ? table.version(newest) : timeline.columns.lowest(), Origin.SNAPSHOT);
        stamps[cell] = timeline.event();
        written.reset().writeNumber(lostOne ? stamps[cell] : VersionTable.NONE);
        row.set(cell, requireNonNull(history).start(row.before().value(cell), written));
        row.set(historyCell, written.contents());
    }

    /** Gives new ids to the column as the edit has left it. */
    void renumber(IntUnaryOperator ids, RowEditor row) {
        stamps[cell] = ids.applyAsInt(stamps[cell]);
        Cell current = history == null ? null : row.current(historyCell);
        if (history != null && current != null && row.current(cell) != null) {
            ByteReader reader = new ByteReader(current);
            written.reset().writeNumber(ids.applyAsInt(reader.readInt()));
            history.renumber(reader.rest(), ids, written);
            row.set(historyCell, written.contents());
        }
    }

    private void read(Cells row) {
        if (history == null || !row.hasValue(cell)) {
            cleared = stamps[cell];
            stored = null;
        } else {
            ByteReader reader = new ByteReader(row.value(historyCell));
            cleared = reader.readInt();
            stored = new Tracked(row.value(cell), reader.rest());
        }
    }
}
