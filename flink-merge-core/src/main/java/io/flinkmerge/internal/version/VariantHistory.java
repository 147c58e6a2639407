package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.cell.Variants;
import io.flinkmerge.internal.strategy.BadValueException;
import io.flinkmerge.internal.strategy.OverflowException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.function.IntUnaryOperator;

import static java.util.Objects.requireNonNull;

/**
 * For a VARIANT, which merges as text. Converting reorders its keys, so the history starts with the
 * very text that the rest of it describes.
 */
final class VariantHistory implements History {

    private final int cell;
    private final History text;
    private final ByteWriter textHistory = new ByteWriter();

    VariantHistory(int cell, History text) {
        this.cell = cell;
        this.text = text;
    }

    @Override
    public Cell start(Cell value, ByteWriter history) {
        Cell whole;
        try {
            whole = Variants.toText(value);
        } catch (IOException tooDeep) {
            // Like any invalid text, it stays until an object replaces it.
            whole = Cell.NO_BYTES;
        }
        write(text.start(whole, textHistory.reset()), history);
        return value;
    }

    @Override
    public void merge(@Nullable Tracked stored, Cell incoming, RowEditor row, ByteWriter history)
            throws Exception {
        try {
            Tracked asText = stored == null ? null : read(stored.history());
            try {
                text.merge(asText, Variants.toText(incoming), row, textHistory.reset());
            } catch (BadValueException e) {
                convertBack(stored, row, history);
                throw e;
            }
            convertBack(stored, row, history);
        } catch (IOException tooDeepOrTooLarge) {
            row.revert(cell);
            throw OverflowException.ofVariant();
        }
    }

    @Override
    public Remainder removeOlder(Tracked stored, RowEditor row, ByteWriter history) {
        try {
            Remainder remainder =
                    text.removeOlder(read(stored.history()), row, textHistory.reset());
            convertBack(stored, row, history);
            return remainder;
        } catch (IOException e) {
            row.revert(cell);
            history.write(stored.history());
            return Remainder.INSEPARABLE;
        }
    }

    @Override
    public void renumber(Cell stored, IntUnaryOperator ids, ByteWriter history) {
        Tracked asText = read(stored);
        history.writeCell(asText.value());
        text.renumber(asText.history(), ids, history);
    }

    private void convertBack(@Nullable Tracked stored, RowEditor row, ByteWriter history)
            throws IOException {
        Cell merged = Cell.of(requireNonNull(row.edited(cell)).toByteArray());
        if (stored != null && Cell.same(merged, read(stored.history()).value())) {
            row.revert(cell);
        } else {
            row.set(cell, Variants.fromText(merged));
        }
        write(merged, history);
    }

    private void write(Cell value, ByteWriter history) {
        history.writeCell(value);
        history.write(textHistory.contents());
    }

    private static Tracked read(Cell history) {
        ByteReader reader = new ByteReader(history);
        return new Tracked(requireNonNull(reader.readCell()), reader.rest());
    }
}
