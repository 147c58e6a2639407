package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.strategy.ColumnMerger;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.function.IntUnaryOperator;

/**
 * For a first value, an extreme or a sum. The history is the oldest version that the value rests
 * on: a delete before that one leaves the value as it is, and rightly so.
 */
abstract class AggregateHistory implements History {

    final Timeline timeline;

    private AggregateHistory(Timeline timeline) {
        this.timeline = timeline;
    }

    /** Keeps the value of the oldest event. */
    static History first(int cell, Timeline timeline) {
        return new AggregateHistory(timeline) {
            @Override
            void merge(Cell stored, int oldest, Cell incoming, RowEditor row, ByteWriter history) {
                boolean wins = timeline.isNewer(oldest);
                row.set(cell, wins ? incoming : stored);
                history.writeNumber(wins ? timeline.event() : oldest);
            }

            @Override
            void mergeFirst(Cell incoming, RowEditor row) {
                row.set(cell, incoming);
            }
        };
    }

    /** Keeps the greatest value. Of equal ones the newest counts, as it outlasts more deletes. */
    static History greatest(int cell, Comparator<Cell> order, Timeline timeline) {
        return new AggregateHistory(timeline) {
            @Override
            void merge(Cell stored, int oldest, Cell incoming, RowEditor row, ByteWriter history) {
                int comparison = order.compare(incoming, stored);
                boolean wins = comparison > 0 || (comparison == 0 && !timeline.isNewer(oldest));
                row.set(cell, wins ? incoming : stored);
                history.writeNumber(wins ? timeline.event() : oldest);
            }

            @Override
            void mergeFirst(Cell incoming, RowEditor row) {
                row.set(cell, incoming);
            }
        };
    }

    /** Combines all values with a merger that gives the same result in any order. */
    static History combined(ColumnMerger merger, Timeline timeline) {
        return new AggregateHistory(timeline) {
            @Override
            void merge(Cell stored, int oldest, Cell incoming, RowEditor row, ByteWriter history)
                    throws Exception {
                merger.merge(incoming, row);
                history.writeNumber(timeline.isNewer(oldest) ? timeline.event() : oldest);
            }

            @Override
            void mergeFirst(Cell incoming, RowEditor row) throws Exception {
                merger.merge(incoming, row);
            }
        };
    }

    abstract void merge(Cell stored, int oldest, Cell incoming, RowEditor row, ByteWriter history)
            throws Exception;

    abstract void mergeFirst(Cell incoming, RowEditor row) throws Exception;

    @Override
    public Cell start(Cell value, ByteWriter history) {
        history.writeNumber(timeline.event());
        return value;
    }

    @Override
    public void merge(@Nullable Tracked stored, Cell incoming, RowEditor row, ByteWriter history)
            throws Exception {
        if (stored == null) {
            mergeFirst(start(incoming, history), row);
        } else {
            merge(stored.value(), oldestIn(stored.history()), incoming, row, history);
        }
    }

    @Override
    public Remainder removeOlder(Tracked stored, RowEditor row, ByteWriter history) {
        history.write(stored.history());
        return timeline.isNewer(oldestIn(stored.history()))
                ? Remainder.EXACT
                : Remainder.INSEPARABLE;
    }

    @Override
    public void renumber(Cell stored, IntUnaryOperator ids, ByteWriter history) {
        history.writeNumber(ids.applyAsInt(oldestIn(stored)));
    }

    private static int oldestIn(Cell history) {
        return new ByteReader(history).readInt();
    }
}
