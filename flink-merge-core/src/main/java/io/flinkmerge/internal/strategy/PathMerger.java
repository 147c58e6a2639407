package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.json.JsonException;
import io.flinkmerge.internal.json.JsonPatch;
import io.flinkmerge.internal.json.JsonValue;
import io.flinkmerge.internal.json.MongoChanges;
import io.flinkmerge.internal.json.PathUpdates;
import io.flinkmerge.strategy.JsonMode;

/** MERGE_JSON for text, in the modes whose updates name their paths. */
final class PathMerger implements ColumnMerger {

    private final JsonColumn column;
    private final PathUpdates updates;
    private final long maxSize;

    PathMerger(ColumnSlot column, JsonMode mode) {
        this.column = new JsonColumn(column);
        this.updates = updatesOf(mode);
        this.maxSize = column.maxSize();
    }

    static boolean takes(JsonMode mode) {
        return mode == JsonMode.JSON_PATCH || mode == JsonMode.MONGODB;
    }

    static PathUpdates updatesOf(JsonMode mode) {
        return mode == JsonMode.JSON_PATCH ? new JsonPatch() : new MongoChanges();
    }

    @Override
    public void merge(Cell incoming, RowEditor row) throws BadValueException {
        JsonValue update = JsonColumn.parse(incoming, updates.expected());
        if (!updates.takes(update)) {
            throw new InvalidJsonException(updates.expected(), "it is another JSON value");
        }
        try {
            column.write(updates.apply(() -> column.read(row), update, maxSize), row);
        } catch (JsonException e) {
            throw new PatchFailedException(e);
        }
    }
}
