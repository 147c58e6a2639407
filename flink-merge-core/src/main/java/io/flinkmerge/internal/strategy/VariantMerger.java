package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.cell.VariantValue;
import io.flinkmerge.internal.cell.Variants;
import io.flinkmerge.internal.json.JsonException;
import io.flinkmerge.internal.json.JsonValue;
import io.flinkmerge.internal.json.Reach;
import io.flinkmerge.strategy.JsonMode;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

import static java.util.Objects.requireNonNull;

/**
 * MERGE_JSON for VARIANT. Plain objects merge in binary; otherwise what the update reaches merges
 * by way of a text that keeps each value's type.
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
            row.splice(cell, spliced);
            return;
        }
        try {
            Cell update = Variants.toText(incoming);
            if (plain || stored == null || !mergeExcerpt(stored, update, row)) {
                mergeWhole(stored, update, row);
            }
        } catch (IOException tooDeepOrTooLarge) {
            throw OverflowException.ofVariant();
        }
    }

    /** Returns false if the whole value has to be merged instead. */
    private boolean mergeExcerpt(Cell stored, Cell update, RowEditor row)
            throws BadValueException, IOException {
        Reach reach = reachOf(update);
        if (reach.isWhole() || !VariantValue.of(stored).isObject()) {
            return false;
        }
        Cell before = Variants.toText(VariantSplice.excerpt(stored, reach));
        TextMerge.Result result = text.apply(before, update);
        if (!Cell.same(before, result.text())) {
            CellPieces spliced =
                    VariantSplice.putBack(
                            stored, Variants.fromText(requireNonNull(result.text())), reach);
            if (spliced == null) {
                return false;
            }
            row.splice(cell, spliced);
        }
        report(result);
        return true;
    }

    private void mergeWhole(@Nullable Cell stored, Cell update, RowEditor row)
            throws BadValueException, IOException {
        TextMerge.Result result =
                text.apply(stored == null ? null : Variants.toText(stored), update);
        if (result.changed()) {
            row.set(cell, Variants.fromText(requireNonNull(result.text())));
        }
        report(result);
    }

    private Reach reachOf(Cell update) {
        JsonValue value = JsonValue.trusted(update.bytes(), update.offset(), update.length());
        JsonMode mode = strategy.mode();
        try {
            return PathMerger.takes(mode)
                    ? PathMerger.updatesOf(mode).reach(value)
                    : Reach.ofPatch(value, mode != JsonMode.OVERRIDE);
        } catch (JsonException reportedByTheMerge) {
            return Reach.whole();
        }
    }

    private static void report(TextMerge.Result result) throws BadValueException {
        if (result.problem() != null) {
            throw result.problem();
        }
    }
}
