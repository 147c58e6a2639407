package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.json.JsonText;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

import static java.util.Objects.requireNonNull;

/** A JSON object in normal form, where equal keys have equal bytes. */
final class JsonObjectShape implements Shape {

    /** An object that holds no array which merges by key. */
    static final JsonObjectShape PLAIN = new JsonObjectShape();

    private final Map<Cell, JsonObjectShape> objects = new TreeMap<>(Cell.BYTE_ORDER);
    private final Map<Cell, KeyedArray> arrays = new TreeMap<>(Cell.BYTE_ORDER);

    /** Says that the array at the given keys, each with its quotes, merges by key. */
    void addArray(List<Cell> path, KeyedArray array) {
        if (path.size() == 1) {
            arrays.put(path.get(0), array);
        } else {
            objects.computeIfAbsent(path.get(0), key -> new JsonObjectShape())
                    .addArray(path.subList(1, path.size()), array);
        }
    }

    JsonObjectShape objectAt(Cell key) {
        return objects.getOrDefault(key, PLAIN);
    }

    @Nullable KeyedArray arrayAt(Cell key) {
        return arrays.get(key);
    }

    @Override
    public Syntax syntax() {
        return Syntax.JSON_OBJECT;
    }

    @Override
    public Cell keyOf(Cell member, int index) {
        int end = JsonText.stringEnd(member.bytes(), member.offset());
        return new Cell(member.bytes(), member.offset(), end - member.offset());
    }

    @Override
    public int valueOffset(Cell key) {
        return key.length() + 1;
    }

    @Override
    public Shape shapeOf(Cell key, Cell value) {
        return value.bytes()[value.offset()] == '[' ? requireNonNull(arrayAt(key)) : objectAt(key);
    }
}
