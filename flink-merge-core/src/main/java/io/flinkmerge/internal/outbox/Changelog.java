package io.flinkmerge.internal.outbox;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.mode.OutputMode;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.function.Function;
import java.util.function.ObjLongConsumer;

/** Emits the step from one output row of a key to the next, in the output's mode. */
public final class Changelog implements Outbox {

    private final OutputRows rows;
    private final OutputMode mode;
    private final CellRowData.Shape shape;
    private final ObjLongConsumer<RowData> out;
    private final boolean repeats;

    /**
     * Opens the changelog of a subtask.
     *
     * @param out takes each record with its timestamp
     * @param resumed whether an earlier attempt may have written beyond the state of this one
     */
    public <T> Changelog(
            RowLayout layout,
            OutputSpec<T> spec,
            ClassLoader classLoader,
            ObjLongConsumer<T> out,
            boolean resumed) {
        Function<RowData, T> conversion = spec.conversion().open(classLoader);
        boolean timestamped = spec.timestamped();
        this.rows = new OutputRows(layout);
        this.mode = spec.mode();
        this.shape = OutputRows.shape(spec.columns());
        this.out =
                (row, time) ->
                        out.accept(conversion.apply(row), timestamped ? time : Tasks.NO_TIMESTAMP);
        this.repeats = resumed && mode == OutputMode.UPSERT;
    }

    @Override
    public boolean repeats() {
        return repeats;
    }

    @Override
    public void add(Change change) {
        emit(rows.of(change.before()), rows.of(change.after()), change.timestamp());
    }

    private void emit(@Nullable Cell before, @Nullable Cell after, long timestamp) {
        if (!repeats && Cell.same(before, after)) {
            return;
        }
        if (after == null) {
            if (before != null && mode != OutputMode.APPEND) {
                collect(RowKind.DELETE, before, timestamp);
            }
        } else if (before == null) {
            collect(RowKind.INSERT, after, timestamp);
        } else {
            if (mode == OutputMode.RETRACT) {
                collect(RowKind.UPDATE_BEFORE, before, timestamp);
            }
            collect(
                    mode == OutputMode.APPEND ? RowKind.INSERT : RowKind.UPDATE_AFTER,
                    after,
                    timestamp);
        }
    }

    private void collect(RowKind kind, Cell row, long timestamp) {
        out.accept(rows.recordOf(row, shape, kind), timestamp);
    }
}
