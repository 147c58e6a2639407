package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.json.JsonArray;
import io.flinkmerge.internal.json.JsonException;
import io.flinkmerge.internal.json.JsonObject;
import io.flinkmerge.internal.json.JsonValue;
import io.flinkmerge.strategy.JsonMode;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/**
 * MERGE_JSON for text in which some arrays merge by key. The patch merges as usual, which replaces
 * those arrays; each is then set to what merging by key gives.
 *
 * <p>Its index holds a cell for the document's index, and one for that of each keyed array.
 */
final class KeyedDocumentMerger implements ColumnMerger {

    private final ColumnSlot slot;
    private final JsonColumn column;
    private final JsonTextMerger plain;
    private final Map<List<String>, Elements> arrays = new LinkedHashMap<>();

    KeyedDocumentMerger(ColumnSlot slot, JsonMode mode, Map<List<String>, ArrayKey> keys) {
        this.slot = slot;
        this.column = new JsonColumn(slot);
        this.plain = new JsonTextMerger(slot, mode);
        keys.forEach((path, key) -> arrays.put(path, new JsonElements(key, mode)));
    }

    @Override
    public void merge(Cell incoming, RowEditor row) throws BadValueException, JsonException {
        Cell stored = row.before().valueOrNull(slot.cell());
        List<@Nullable Cell> indexes = storedIndexes(row);
        plain.merge(incoming, indexes.get(0), row);
        JsonValue patch = JsonValue.parse(incoming.bytes(), incoming.offset(), incoming.length());
        JsonValue merged =
                JsonColumn.indexed(
                        requireNonNull(row.edited(slot.cell())),
                        requireNonNull(row.edited(slot.indexCell())));
        JsonValue before = null;
        List<KeyedUpdate> updates = new ArrayList<>();
        int number = 1;
        for (Map.Entry<List<String>, Elements> array : arrays.entrySet()) {
            List<String> path = array.getKey();
            Cell sent = JsonElements.arrayOrNull(find(patch, path));
            if (sent != null) {
                before =
                        updates.isEmpty() ? JsonColumn.readIfValid(stored, indexes.get(0)) : before;
                KeyedUpdate update = new KeyedUpdate(array.getValue(), sent);
                updates.add(update);
                KeyedArrayWriter updated =
                        apply(update, find(before, path), indexes.get(number), row);
                put(merged, path, updated.array());
                indexes.set(number, updated.index());
            } else if (indexes.get(number) != null && !(find(merged, path) instanceof JsonArray)) {
                indexes.set(number, null);
            }
            number++;
        }
        if (!updates.isEmpty()) {
            column.write(merged, row);
        }
        indexes.set(0, row.edited(slot.indexCell()));
        row.replace(slot.indexCell()).writeNested(indexes);
        for (KeyedUpdate update : updates) {
            update.checkKeys();
        }
    }

    private List<@Nullable Cell> storedIndexes(RowEditor row) {
        Cell all = row.before().valueOrNull(slot.indexCell());
        return all != null
                ? all.children()
                : new ArrayList<>(Collections.nCopies(1 + arrays.size(), null));
    }

    private KeyedArrayWriter apply(
            KeyedUpdate update, @Nullable JsonValue stored, @Nullable Cell index, RowEditor row)
            throws OverflowException {
        try {
            return update.applyTo(JsonElements.arrayOrNull(stored), index);
        } catch (OverflowException e) {
            row.revert(slot.cell());
            row.revert(slot.indexCell());
            throw e;
        }
    }

    private static @Nullable JsonValue find(@Nullable JsonValue document, List<String> path) {
        JsonValue value = document;
        for (String name : path) {
            value = value instanceof JsonObject object ? object.get(name) : null;
        }
        return value;
    }

    private static void put(JsonValue document, List<String> path, Cell array) {
        int last = path.size() - 1;
        JsonObject parent = (JsonObject) requireNonNull(find(document, path.subList(0, last)));
        parent.putTrusted(path.get(last), array.bytes());
    }
}
