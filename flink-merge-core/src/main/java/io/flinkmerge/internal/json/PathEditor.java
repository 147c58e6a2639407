package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * Edits a document by path, for JSON Patch and for MongoDB. The stored text is never written to, so
 * an update that fails halfway leaves no trace.
 */
final class PathEditor {

    private static final JsonValue NULL = JsonValue.literal("null");
    private static final int PADDING_BYTES = "null,".length();

    private JsonValue root;

    /** Copies and padding are the only ways for a short update to make a long document. */
    private long bytesLeft;

    /** Starts on a document, or with null on an empty object. */
    PathEditor(@Nullable JsonValue document, long maxSize) {
        this.root = document == null ? JsonValue.literal("{}") : document;
        this.bytesLeft = maxSize;
    }

    JsonValue root() {
        return root;
    }

    @Nullable JsonValue find(List<Step> path) {
        JsonValue value = root;
        for (int i = 0; i < path.size() && value != null; i++) {
            value = child(value, path.get(i));
        }
        return value;
    }

    JsonValue get(List<Step> path) throws JsonException {
        JsonValue value = find(path);
        if (value == null) {
            throw new JsonException("the path does not exist");
        }
        return value;
    }

    /**
     * Replaces a value by its text, and returns that. This checks its depth, which moves may have
     * taken past any limit, and spares later operations its edits.
     */
    JsonValue settle(List<Step> path) throws JsonException {
        JsonValue text = get(path).copy();
        put(path, text);
        return text;
    }

    JsonValue copyOf(List<Step> path) throws JsonException {
        JsonValue text = settle(path);
        spend(text.end - text.start);
        return text.source.root();
    }

    /** Sets a key, or inserts before an element; {@code -} stands behind the last one. */
    void insert(List<Step> path, JsonValue value) throws JsonException {
        if (path.isEmpty() || !(get(parent(path)) instanceof JsonArray array)) {
            put(path, value);
            return;
        }
        int index = last(path).index();
        if (array.has(index)) {
            array.insertBefore(index, value);
        } else if (last(path).name().equals("-") || index == array.size()) {
            array.append(value);
        } else {
            throw new JsonException("the array has no such index");
        }
    }

    /** Sets a key or an element of a container that exists, padding an array with null. */
    void put(List<Step> path, JsonValue value) throws JsonException {
        if (path.isEmpty()) {
            root = value;
        } else {
            setChild(get(parent(path)), last(path), value);
        }
    }

    /** Adds the objects that a path leads through, where they are missing. */
    void createParents(List<Step> path) throws JsonException {
        JsonValue value = root;
        for (int i = 0; i < path.size() - 1; i++) {
            JsonValue child = child(value, path.get(i));
            if (child == null) {
                if (path.get(i + 1).mayBeIndex()) {
                    throw new JsonException("the path leads through an array that does not exist");
                }
                child = JsonValue.literal("{}");
                setChild(value, path.get(i), child);
            }
            value = child;
        }
    }

    /** Takes out a key or an element, and returns its value. Later elements move up. */
    JsonValue remove(List<Step> path) throws JsonException {
        if (path.isEmpty()) {
            throw new JsonException("the document itself cannot be removed");
        }
        JsonValue removed = get(path);
        JsonValue parent = get(parent(path));
        if (parent instanceof JsonArray array) {
            array.remove(last(path).index());
        } else {
            ((JsonObject) parent).remove(last(path).name());
        }
        return removed;
    }

    /** Takes out a key, or makes an element null. A path that does not exist is left so. */
    void unset(List<Step> path) throws JsonException {
        if (find(path) == null) {
            return;
        }
        if (find(parent(path)) instanceof JsonArray) {
            put(path, NULL);
        } else {
            remove(path);
        }
    }

    private static @Nullable JsonValue child(JsonValue parent, Step step) {
        if (parent instanceof JsonObject object) {
            return step.mayBeKey() ? object.get(step.name()) : null;
        }
        return parent instanceof JsonArray array ? array.get(step.index()) : null;
    }

    private void setChild(JsonValue parent, Step step, JsonValue value) throws JsonException {
        if (parent instanceof JsonObject object && step.mayBeKey()) {
            object.put(step.name(), value);
        } else if (!(parent instanceof JsonArray array) || !step.mayBeIndex()) {
            throw new JsonException("the path leads through a value of another type");
        } else if (array.has(step.index())) {
            array.set(step.index(), value);
        } else {
            int missing = step.index() - array.size();
            spend((long) missing * PADDING_BYTES);
            for (int i = 0; i < missing; i++) {
                array.append(NULL);
            }
            array.append(value);
        }
    }

    private void spend(long bytes) throws JsonException {
        bytesLeft -= bytes;
        if (bytesLeft < 0) {
            throw new JsonException("the update adds more than 'merge.max-row-size' allows");
        }
    }

    private static List<Step> parent(List<Step> path) {
        return path.subList(0, path.size() - 1);
    }

    private static Step last(List<Step> path) {
        return path.get(path.size() - 1);
    }
}
