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

    /** An array that merges by key, and the place of its index. */
    private record KeyedArray(List<String> path, Elements elements, int index) {
        @Nullable Cell in(@Nullable JsonValue document) {
            return JsonElements.arrayOrNull(find(document, path));
        }
    }

    /** The place of the document's own index. */
    private static final int DOCUMENT = 0;

    private final ColumnSlot slot;
    private final JsonColumn column;
    private final JsonTextMerger plain;
    private final List<KeyedArray> arrays = new ArrayList<>();

    KeyedDocumentMerger(ColumnSlot slot, JsonMode mode, Map<List<String>, ArrayKey> keys) {
        this.slot = slot;
        this.column = new JsonColumn(slot);
        this.plain = new JsonTextMerger(slot, mode);
        keys.forEach(
                (path, key) ->
                        arrays.add(
                                new KeyedArray(
                                        path, new JsonElements(key, mode), 1 + arrays.size())));
    }

    @Override
    public void merge(Cell incoming, RowEditor row) throws BadValueException, JsonException {
        List<@Nullable Cell> indexes = storedIndexes(row);
        plain.merge(incoming, indexes.get(DOCUMENT), row);
        JsonValue patch = JsonValue.parse(incoming.bytes(), incoming.offset(), incoming.length());
        List<KeyedUpdate> updates = mergeArrays(patch, indexes, row);
        indexes.set(DOCUMENT, row.edited(slot.indexCell()));
        row.replace(slot.indexCell()).writeNested(indexes);
        for (KeyedUpdate update : updates) {
            update.checkKeys();
        }
    }

    /** Redoes the keyed arrays that the patch names, and brings the arrays' indexes up to date. */
    private List<KeyedUpdate> mergeArrays(
            JsonValue patch, List<@Nullable Cell> indexes, RowEditor row)
            throws BadValueException, JsonException {
        JsonValue merged =
                JsonColumn.indexed(
                        requireNonNull(row.edited(slot.cell())),
                        requireNonNull(row.edited(slot.indexCell())));
        boolean namesAny = arrays.stream().anyMatch(array -> array.in(patch) != null);
        Cell stored = namesAny ? row.before().valueOrNull(slot.cell()) : null;
        JsonValue before = JsonColumn.readIfValid(stored, indexes.get(DOCUMENT));
        List<KeyedUpdate> updates = new ArrayList<>();
        for (KeyedArray array : arrays) {
            Cell sent = array.in(patch);
            Cell index = indexes.get(array.index());
            if (sent != null) {
                KeyedUpdate update = new KeyedUpdate(array.elements(), sent);
                updates.add(update);
                KeyedArrayWriter updated = apply(update, array.in(before), index, row);
                put(merged, array.path(), updated.array());
                indexes.set(array.index(), updated.index());
            } else if (index != null && !(find(merged, array.path()) instanceof JsonArray)) {
                indexes.set(array.index(), null);
            }
        }
        if (namesAny) {
            column.write(merged, row);
        }
        return updates;
    }

    private List<@Nullable Cell> storedIndexes(RowEditor row) {
        Cell all = row.before().valueOrNull(slot.indexCell());
        return all != null
                ? all.children()
                : new ArrayList<>(Collections.nCopies(1 + arrays.size(), null));
    }

    private KeyedArrayWriter apply(
            KeyedUpdate update, @Nullable Cell stored, @Nullable Cell index, RowEditor row)
            throws OverflowException {
        try {
            return update.applyTo(stored, index);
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
