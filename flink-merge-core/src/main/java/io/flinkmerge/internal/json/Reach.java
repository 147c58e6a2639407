package io.flinkmerge.internal.json;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What an update may read or change of a value: all of it, or only some keys if it is an object. It
 * may take in more than the update needs.
 */
public final class Reach {

    /** Putting a part back copies it once for each step of its path. */
    private static final int MAX_STEPS = 8;

    /** With more, a reach could take more memory than the value. */
    private static final int MAX_PATHS = 1_000;

    private final SortedMap<String, Reach> members = new TreeMap<>();
    private boolean whole;
    private int paths;

    public static Reach whole() {
        Reach all = new Reach();
        all.whole = true;
        return all;
    }

    /** That of a patch, which may or may not merge the objects inside it. */
    public static Reach ofPatch(JsonValue patch, boolean mergesNestedObjects) {
        return ofPatch(patch, mergesNestedObjects ? MAX_STEPS : 1);
    }

    private static Reach ofPatch(JsonValue patch, int steps) {
        if (steps == 0 || !(patch instanceof JsonObject object)) {
            return whole();
        }
        Reach reach = new Reach();
        object.members()
                .forEach((name, value) -> reach.members.put(name, ofPatch(value, steps - 1)));
        return reach;
    }

    /** Takes in all that lies at a path. */
    void add(List<Step> path) {
        int steps = ++paths > MAX_PATHS ? 0 : Math.min(path.size(), MAX_STEPS);
        Reach reach = this;
        for (Step step : path.subList(0, steps)) {
            reach = reach.members.computeIfAbsent(step.name(), name -> new Reach());
        }
        reach.whole = true;
    }

    public boolean isWhole() {
        return whole;
    }

    /** The keys that it reaches unless it is whole, sorted as Java strings. */
    public SortedMap<String, Reach> members() {
        return Collections.unmodifiableSortedMap(members);
    }
}
