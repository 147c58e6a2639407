package io.flinkmerge.internal.json;

import java.util.List;
import java.util.regex.Pattern;

/** An array is a JSON Patch (RFC 6902), and an object replaces the document. */
public final class JsonPatch implements PathUpdates {

    private static final Pattern BAD_ESCAPE = Pattern.compile("~(?![01])");

    @Override
    public String expected() {
        return "a JSON array of operations or a JSON object";
    }

    @Override
    public boolean takes(JsonValue update) {
        return !(update instanceof JsonScalar);
    }

    @Override
    public JsonValue apply(Stored stored, JsonValue update, long maxSize) throws JsonException {
        if (!(update instanceof JsonArray operations)) {
            return update;
        }
        PathEditor document = new PathEditor(stored.read(), maxSize);
        int number = 0;
        for (JsonValue element : operations.elements()) {
            number++;
            try {
                apply(operation(element), document);
            } catch (JsonException e) {
                throw e.in("operation " + number);
            }
        }
        return document.root();
    }

    @Override
    public Reach reach(JsonValue update) throws JsonException {
        if (!(update instanceof JsonArray operations)) {
            return Reach.whole();
        }
        Reach reach = new Reach();
        for (JsonValue element : operations.elements()) {
            JsonObject operation = operation(element);
            reach.add(pointer(operation, "path"));
            if (operation.get("from") != null) {
                reach.add(pointer(operation, "from"));
            }
        }
        return reach;
    }

    /** A node of its own, so that a long patch does not keep every operation's members. */
    private static JsonObject operation(JsonValue element) throws JsonException {
        JsonValue value =
                JsonValue.trusted(element.source.text, element.start, element.end - element.start);
        if (!(value instanceof JsonObject operation) || operation.repeatsKey()) {
            throw new JsonException("it is not an object that holds each key once");
        }
        return operation;
    }

    private static void apply(JsonObject operation, PathEditor document) throws JsonException {
        List<Step> path = pointer(operation, "path");
        switch (string(operation, "op")) {
            case "add" -> document.insert(path, member(operation, "value"));
            case "remove" -> document.remove(path);
            case "replace" -> {
                document.get(path);
                document.put(path, member(operation, "value"));
            }
            case "move" -> move(pointer(operation, "from"), path, document);
            case "copy" -> document.insert(path, document.copyOf(pointer(operation, "from")));
            case "test" -> test(document.settle(path), member(operation, "value"));
            default ->
                    throw new JsonException("'op' is not add, remove, replace, move, copy or test");
        }
    }

    private static void move(List<Step> from, List<Step> to, PathEditor document)
            throws JsonException {
        if (from.equals(to)) {
            document.get(from);
        } else if (from.size() < to.size() && from.equals(to.subList(0, from.size()))) {
            throw new JsonException("a value cannot move into itself");
        } else {
            document.insert(to, document.remove(from));
        }
    }

    private static void test(JsonValue actual, JsonValue expected) throws JsonException {
        if (!actual.canonical().equals(expected.canonical())) {
            throw new JsonException("the test found another value");
        }
    }

    /** Reads a JSON Pointer (RFC 6901). */
    private static List<Step> pointer(JsonObject operation, String name) throws JsonException {
        String text = string(operation, name);
        if (text.isEmpty()) {
            return List.of();
        }
        if (text.charAt(0) != '/' || BAD_ESCAPE.matcher(text).find()) {
            throw new JsonException("'" + name + "' is not a JSON Pointer");
        }
        return Step.split(text.substring(1), "/").stream()
                .map(step -> Step.of(step.replace("~1", "/").replace("~0", "~")))
                .toList();
    }

    private static String string(JsonObject operation, String name) throws JsonException {
        String text = member(operation, name).asString();
        if (text == null) {
            throw new JsonException("'" + name + "' is not a string");
        }
        return text;
    }

    private static JsonValue member(JsonObject operation, String name) throws JsonException {
        JsonValue value = operation.get(name);
        if (value == null) {
            throw new JsonException("'" + name + "' is missing");
        }
        return value;
    }
}
