package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.cell.Variants;

import java.io.IOException;

import static java.util.Objects.requireNonNull;

/** MERGE_JSON for VARIANT, by way of a text that keeps each value's type. */
final class VariantMerger implements ColumnMerger {

    private final int cell;
    private final TextMerge text;

    VariantMerger(ColumnSlot column, Strategy strategy) {
        this.cell = column.cell();
        this.text = new TextMerge(strategy, column.maxSize());
    }

    @Override
    public void merge(Cell incoming, RowEditor row) throws BadValueException {
        Cell stored = row.before().valueOrNull(cell);
        TextMerge.Result result;
        try {
            result =
                    text.apply(
                            stored == null ? null : Variants.toText(stored),
                            Variants.toText(incoming));
            if (result.changed()) {
                row.set(cell, Variants.fromText(requireNonNull(result.text())));
            }
        } catch (IOException tooDeepOrTooLarge) {
            throw new OverflowException("the value is nested too deep, or too large for VARIANT");
        }
        if (result.problem() != null) {
            throw result.problem();
        }
    }
}
