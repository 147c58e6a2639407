package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.json.JsonMerger;
import io.flinkmerge.strategy.JsonMode;

import org.jspecify.annotations.Nullable;

/**
 * MERGE_JSON for text. A document that a merger wrote has an index beside it, which also proves
 * that it is in normal form. Other text, from a preload or another strategy, is parsed once.
 */
final class JsonTextMerger implements ColumnMerger {

    private final int cell;
    private final int indexCell;
    private final JsonMerger json;

    JsonTextMerger(ColumnSlot column, JsonMode mode) {
        this.cell = column.cell();
        this.indexCell = column.indexCell();
        this.json = newMerger(mode);
    }

    static JsonMerger newMerger(JsonMode mode) {
        return switch (mode) {
            case APPEND -> JsonMerger.append();
            case OVERRIDE -> JsonMerger.override();
            case MERGE_PATCH -> JsonMerger.mergePatch();
            case JSON_PATCH, MONGODB -> throw new IllegalArgumentException("A path mode: " + mode);
        };
    }

    /** Merges two objects that are known to be valid. */
    static void loadAndMerge(JsonMerger json, Cell stored, Cell patch) {
        json.load(stored.bytes(), stored.offset(), stored.length());
        mergeIntoResult(json, patch);
    }

    @Override
    public void merge(Cell patch, RowEditor row) throws InvalidJsonException {
        merge(patch, row.before().valueOrNull(indexCell), row);
    }

    /** For a caller that keeps the stored document's index in a form of its own. */
    void merge(Cell patch, @Nullable Cell index, RowEditor row) throws InvalidJsonException {
        Cell stored = row.before().valueOrNull(cell);
        boolean valid;
        // An earlier strategy of the column may have stored an indexed value that is no object.
        if (stored != null && index != null && stored.bytes()[stored.offset()] == '{') {
            valid = apply(json, stored, index, patch);
        } else if (stored != null && json.load(stored.bytes(), stored.offset(), stored.length())) {
            valid = mergeIntoResult(json, patch);
        } else {
            valid = json.start(patch.bytes(), patch.offset(), patch.length());
            if (!valid) {
                row.set(cell, patch);
                row.clear(indexCell);
            }
        }
        if (!valid) {
            throw new InvalidJsonException(json.problem());
        }
        CellWriter out = row.replace(cell);
        int start = out.allocate(json.documentLength());
        json.copyDocumentTo(out.buffer(), start);
        row.replace(indexCell).write(json.index(), 0, json.indexLength());
    }

    private static boolean mergeIntoResult(JsonMerger json, Cell patch) {
        CellWriter copy = new CellWriter();
        copy.write(json.document(), 0, json.documentLength());
        copy.write(json.index(), 0, json.indexLength());
        Cells loaded = new Cells(2).pointTo(copy.buffer());
        return apply(json, loaded.value(0), loaded.value(1), patch);
    }

    private static boolean apply(JsonMerger json, Cell document, Cell index, Cell patch) {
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
