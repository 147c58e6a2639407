package io.flinkmerge.format.internal.value;

import com.fasterxml.jackson.core.JsonToken;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the values at many paths in one pass over a document, and skips the rest.
 *
 * <p>A null on the way to a value makes it null, as removing an object removes what was in it.
 * Where an object lacks a field, one that differs in letter case or surrounding blanks alone takes
 * its place.
 */
public final class PathTree {

    private record Target(int slot, ValueReader reader) {}

    private final String name;
    private final List<Target> targets = new ArrayList<>();
    private final Map<String, PathTree> fields = new HashMap<>();
    private final Map<String, List<PathTree>> looseFields = new HashMap<>();
    private final Map<Integer, PathTree> elements = new HashMap<>();

    /** The slots of this node and of all below it. */
    private final List<Integer> slots = new ArrayList<>();

    public PathTree() {
        this("the row");
    }

    private PathTree(String name) {
        this.name = name;
    }

    /** Has the reader fill the slot from the path. The reader never sees a null. */
    public void add(JsonPath path, int slot, ValueReader reader) {
        PathTree node = this;
        for (JsonPath.Step step : path.steps()) {
            node.slots.add(slot);
            node = node.child(step);
        }
        node.slots.add(slot);
        node.targets.add(new Target(slot, reader));
    }

    private PathTree child(JsonPath.Step step) {
        if (step instanceof JsonPath.Element element) {
            return elements.computeIfAbsent(
                    element.index(), index -> new PathTree(name + "[" + index + "]"));
        }
        return fields.computeIfAbsent(
                ((JsonPath.Field) step).name(),
                field -> {
                    PathTree child = new PathTree("'" + field + "'");
                    looseFields
                            .computeIfAbsent(JsonPath.loosely(field), key -> new ArrayList<>())
                            .add(child);
                    return child;
                });
    }

    /** Reads a document into so many slots. */
    public Values read(JsonInput input, int size) throws IOException {
        Values values = new Values(size);
        read(input, values);
        return values;
    }

    private Values read(JsonInput input, Values values) throws IOException {
        if (input.token() == JsonToken.VALUE_NULL) {
            slots.forEach(slot -> values.set(slot, null));
        } else if (targets.isEmpty()) {
            readChildren(input, values);
        } else if (slots.size() == 1) {
            Target target = targets.get(0);
            values.set(target.slot(), target.reader().read(input));
        } else {
            JsonSpan shared = input.skip();
            for (Target target : targets) {
                values.set(target.slot(), shared.read(target.reader()));
            }
            if (slots.size() > targets.size()) {
                shared.read(again -> readChildren(again, values));
            }
        }
        return values;
    }

    private Values readChildren(JsonInput input, Values values) throws IOException {
        if (input.token() == JsonToken.START_OBJECT && !fields.isEmpty()) {
            readFields(input, values);
        } else if (input.token() == JsonToken.START_ARRAY && !elements.isEmpty()) {
            readElements(input, values);
        } else if (slots.isEmpty()) {
            input.parser().skipChildren();
        } else {
            throw input.isNot(
                    (fields.isEmpty() ? "an array" : "an object") + ", as " + name + " must be");
        }
        return values;
    }

    private void readFields(JsonInput input, Values values) throws IOException {
        Map<PathTree, JsonSpan> looseMatches = null;
        for (String field = input.nextField(); field != null; field = input.nextField()) {
            PathTree child = fields.get(field);
            if (child != null) {
                child.read(input, values);
                continue;
            }
            List<PathTree> similar = looseFields.get(JsonPath.loosely(field));
            if (similar == null || similar.size() > 1) {
                input.parser().skipChildren();
                continue;
            }
            // The exact name may yet come.
            if (looseMatches == null) {
                looseMatches = new LinkedHashMap<>();
            }
            looseMatches.put(similar.get(0), input.skip());
        }
        if (looseMatches != null) {
            for (Map.Entry<PathTree, JsonSpan> match : looseMatches.entrySet()) {
                if (match.getKey().slots.stream().noneMatch(values::has)) {
                    match.getValue().read(again -> match.getKey().read(again, values));
                }
            }
        }
    }

    private void readElements(JsonInput input, Values values) throws IOException {
        for (int index = 0; input.nextElement(); index++) {
            PathTree child = elements.get(index);
            if (child == null) {
                input.parser().skipChildren();
            } else {
                child.read(input, values);
            }
        }
    }
}
