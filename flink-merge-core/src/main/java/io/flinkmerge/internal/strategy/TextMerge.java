package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.RowEditor;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.VarCharType;

import org.jspecify.annotations.Nullable;

/** Applies a built-in strategy to two texts that are in no row. It serves one thread. */
public final class TextMerge {

    private static final int VALUE = 0;
    private static final int INDEX = 1;

    /**
     * What the strategy made of the texts.
     *
     * @param text what a column would hold now
     * @param problem what its event would be reported for, if anything
     */
    public record Result(
            @Nullable Cell text, boolean changed, @Nullable BadValueException problem) {}

    private final ColumnMerger merger;
    private final CellWriter before = new CellWriter();
    private final RowEditor row = new RowEditor(2);

    public TextMerge(Strategy strategy, long maxSize) {
        LogicalType type = VarCharType.STRING_TYPE;
        ClassLoader classLoader = TextMerge.class.getClassLoader();
        merger = strategy.merger(new ColumnSlot(VALUE, INDEX, type, type, maxSize, classLoader));
    }

    /** The result's text lasts until the next call. */
    public Result apply(@Nullable Cell stored, Cell incoming) {
        before.reset().write(stored);
        before.writeNull();
        row.edit(before.toByteArray());
        BadValueException problem = null;
        try {
            merger.merge(incoming, row);
        } catch (BadValueException e) {
            problem = e;
        } catch (Exception bug) {
            throw new IllegalStateException(bug);
        }
        Cell edited = row.edited(VALUE);
        return new Result(edited == null ? stored : edited, edited != null, problem);
    }
}
