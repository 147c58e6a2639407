package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.cell.Variants;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

import static java.util.Objects.requireNonNull;

/**
 * MERGE_JSON for VARIANT. Plain objects merge in binary; all else by way of a text that keeps each
 * value's type.
 */
final class VariantMerger implements ColumnMerger {

    private final int cell;
    private final TextMerge text;
    private final MergeJson strategy;

    VariantMerger(ColumnSlot column, MergeJson strategy) {
        this.strategy = strategy;
        this.cell = column.cell();
        this.text = new TextMerge(strategy, column.maxSize());
    }

    @Override
    public void merge(Cell incoming, RowEditor row) throws BadValueException {
        Cell stored = row.before().valueOrNull(cell);
        boolean plain = !PathMerger.takes(strategy.mode()) && strategy.arrays().isEmpty();
        CellPieces spliced =
                plain && stored != null
                        ? VariantSplice.apply(strategy.mode(), stored, incoming)
                        : null;
        if (spliced != null) {
            spliced.writeTo(row.replace(cell));
        } else {
            mergeAsText(stored, incoming, row);
        }
    }

    private void mergeAsText(@Nullable Cell stored, Cell incoming, RowEditor row)
            throws BadValueException {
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
            throw OverflowException.ofVariant();
        }
        if (result.problem() != null) {
            throw result.problem();
        }
    }
}
