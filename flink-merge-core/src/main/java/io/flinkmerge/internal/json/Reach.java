package io.flinkmerge.internal.json;

import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What an update may read or change of a value: all of it, or only some keys if it is an object.
 */
public final class Reach {

    private final SortedMap<String, Reach> members = new TreeMap<>();
    private boolean whole;

    public static Reach whole() {
        Reach all = new Reach();
        all.whole = true;
        return all;
    }

    /** That of a patch which merges objects down to the given number of levels. */
    public static Reach ofPatch(JsonValue patch, int levels) {
        if (levels == 0 || !(patch instanceof JsonObject object)) {
            return whole();
        }
        Reach reach = new Reach();
        object.members()
                .forEach((name, value) -> reach.members.put(name, ofPatch(value, levels - 1)));
        return reach;
    }

    /** Takes in all that lies at a path. */
    void add(List<Step> path) {
        Reach reach = this;
        for (Step step : path) {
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
