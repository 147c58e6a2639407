package io.flinkmerge.internal.output;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.mode.OutputMode;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;

import org.jspecify.annotations.Nullable;

import java.util.function.Function;

/** Emits the step from one shown row to the next, in the output's mode. */
public final class Changelog<T> {

    private final OutputMode mode;
    private final CellRowData.Shape shape;
    private final Function<RowData, T> conversion;
    private boolean restates;

    public Changelog(OutputSpec<T> format, ClassLoader classLoader) {
        this.mode = format.mode();
        this.shape = OutputRows.shape(format.columns());
        this.conversion = format.conversion().open(classLoader);
    }

    /**
     * Says that an earlier attempt may have written beyond the state that this one starts with. The
     * replay need not retrace those steps: inputs interleave differently, and other changes cancel
     * out while they are held back. So an upsert target is from now on told of every change of
     * state, even one that seems to leave its row as it was.
     */
    public void resumeAfterInterruption() {
        restates = mode == OutputMode.UPSERT;
    }

    /** Whether the target may hold another row than the one that state says it was shown. */
    public boolean restates() {
        return restates;
    }

    /** Takes what {@link OutputRows} gives. The same twice is emitted only to restate it. */
    public void emit(@Nullable Cell before, @Nullable Cell after, Collector<T> out) {
        if (after == null) {
            if (before != null && mode != OutputMode.APPEND) {
                collect(RowKind.DELETE, before, out);
            }
        } else if (before == null) {
            collect(RowKind.INSERT, after, out);
        } else if (restates || Cell.BYTE_ORDER.compare(before, after) != 0) {
            if (mode == OutputMode.RETRACT) {
                collect(RowKind.UPDATE_BEFORE, before, out);
            }
            collect(mode == OutputMode.APPEND ? RowKind.INSERT : RowKind.UPDATE_AFTER, after, out);
        }
    }

    private void collect(RowKind kind, Cell row, Collector<T> out) {
        out.collect(conversion.apply(new CellRowData(shape, kind, row.bytes())));
    }
}
