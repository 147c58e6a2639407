package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;

import org.jspecify.annotations.Nullable;

import java.util.function.IntUnaryOperator;

/**
 * For an array whose elements stand in the order of their versions. The history is a version and a
 * number of elements for each event that still has some in the array.
 */
final class SequenceHistory implements History {

    private final int cell;
    private final int limit;
    private final Timeline timeline;

    SequenceHistory(int cell, int limit, Timeline timeline) {
        this.cell = cell;
        this.limit = limit;
        this.timeline = timeline;
    }

    @Override
    public Cell start(Cell value, ByteWriter history) {
        writeRun(timeline.event(), value.childCount(), history);
        return value;
    }

    @Override
    public void merge(@Nullable Tracked tracked, Cell incoming, RowEditor row, ByteWriter history) {
        Tracked stored = tracked == null ? Tracked.EMPTY : tracked;
        int added = incoming.childCount();
        int excess =
                limit == Integer.MAX_VALUE
                        ? 0
                        : Math.max(0, stored.value().childCount() + added - limit);

        Cut cut = cut(stored);
        Cell older = withoutFirst(excess, cut.older().value());
        excess = copyRuns(cut.older().history(), excess, history);
        Cell own = withoutFirst(excess, incoming);
        if (added > excess) {
            writeRun(timeline.event(), added - excess, history);
        }
        excess = Math.max(0, excess - added);
        Cell newer = withoutFirst(excess, cut.newer().value());
        copyRuns(cut.newer().history(), excess, history);
        row.replace(cell).writeJoined(older, own, newer);
    }

    @Override
    public Remainder removeOlder(Tracked stored, RowEditor row, ByteWriter history) {
        Tracked newer = cut(stored).newer();
        row.set(cell, newer.value());
        history.write(newer.history());
        return Remainder.EXACT;
    }

    @Override
    public void renumber(Cell stored, IntUnaryOperator ids, ByteWriter history) {
        int id = VersionTable.NONE;
        int elements = 0;
        for (ByteReader runs = new ByteReader(stored); runs.hasMore(); ) {
            int next = ids.applyAsInt(runs.readInt());
            if (next != id) {
                writeRun(id, elements, history);
                id = next;
                elements = 0;
            }
            elements += runs.readInt();
        }
        writeRun(id, elements, history);
    }

    /** The elements on either side of the event. */
    private record Cut(Tracked older, Tracked newer) {}

    private Cut cut(Tracked stored) {
        if (timeline.isEventNewest()) {
            return new Cut(stored, Tracked.EMPTY);
        }
        ByteReader runs = new ByteReader(stored.history());
        Cell newerRuns = runs.rest();
        int olderElements = 0;
        while (runs.hasMore() && !timeline.isNewer(runs.readInt())) {
            olderElements += runs.readInt();
            newerRuns = runs.rest();
        }
        Cell newer = withoutFirst(olderElements, stored.value());
        return new Cut(
                new Tracked(before(newer, stored.value()), before(newerRuns, stored.history())),
                new Tracked(newer, newerRuns));
    }

    /** Copies runs but for their first elements, and returns how many are still to be dropped. */
    private static int copyRuns(Cell stored, int dropped, ByteWriter history) {
        ByteReader runs = new ByteReader(stored);
        int rest = dropped;
        while (rest > 0 && runs.hasMore()) {
            int id = runs.readInt();
            int elements = runs.readInt();
            writeRun(id, elements - rest, history);
            rest = Math.max(0, rest - elements);
        }
        history.write(runs.rest());
        return rest;
    }

    private static void writeRun(int id, int elements, ByteWriter history) {
        if (elements > 0) {
            history.writeNumber(id);
            history.writeNumber(elements);
        }
    }

    private static Cell withoutFirst(int count, Cell array) {
        ByteReader elements = new ByteReader(array);
        for (int i = 0; i < count && elements.hasMore(); i++) {
            elements.readWholeCell();
        }
        return elements.rest();
    }

    private static Cell before(Cell tail, Cell whole) {
        return new Cell(whole.bytes(), whole.offset(), whole.length() - tail.length());
    }
}
