package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.json.JsonMerger;
import io.flinkmerge.strategy.JsonMode;

/**
 * MERGE_JSON for text. A document that this merger wrote has an index beside it, which also proves
 * that it is a normalised object. Other text, from a preload or another strategy, is parsed once.
 */
final class JsonTextMerger implements ColumnMerger {

    private final int cell;
    private final int indexCell;
    private final JsonMerger json;

    JsonTextMerger(int cell, int indexCell, JsonMode mode) {
        this.cell = cell;
        this.indexCell = indexCell;
        this.json =
                switch (mode) {
                    case APPEND -> JsonMerger.append();
                    case OVERRIDE -> JsonMerger.override();
                    case MERGE_PATCH -> JsonMerger.mergePatch();
                };
    }

    @Override
    public void merge(Cell patch, RowEditor row) throws InvalidJsonException {
        Cells stored = row.before();
        boolean valid;
        if (stored.hasValue(indexCell)) {
            valid = apply(stored.value(cell), stored.value(indexCell), patch);
        } else if (stored.hasValue(cell) && load(stored.value(cell))) {
            CellWriter copy = new CellWriter();
            copy.write(json.document(), 0, json.documentLength());
            copy.write(json.index(), 0, json.indexLength());
            Cells loaded = new Cells(2).pointTo(copy.buffer());
            valid = apply(loaded.value(0), loaded.value(1), patch);
        } else {
            valid = json.start(patch.bytes(), patch.offset(), patch.length());
            if (!valid) {
                row.set(cell, patch);
            }
        }
        if (!valid) {
            throw new InvalidJsonException(json.problem());
        }
        row.replace(cell).write(json.document(), 0, json.documentLength());
        row.replace(indexCell).write(json.index(), 0, json.indexLength());
    }

    private boolean load(Cell text) {
        return json.load(text.bytes(), text.offset(), text.length());
    }

    private boolean apply(Cell document, Cell index, Cell patch) {
        return json.merge(
                document.bytes(),
                document.offset(),
                document.length(),
                index.offset(),
                index.length(),
                patch.bytes(),
                patch.offset(),
                patch.length());
    }
}
