package io.flinkmerge.internal.json;

import java.util.List;
import java.util.regex.Pattern;

/** One step of a path. Unless its sender has said which, digits are a key or an index. */
record Step(String name, boolean mayBeKey, boolean mayBeIndex) {

    private static final Pattern INDEX = Pattern.compile("0|[1-9][0-9]*");
    private static final int MAX_INDEX_DIGITS = 9;

    static Step of(String name) {
        return new Step(name, true, INDEX.matcher(name).matches());
    }

    /** Cuts a path at each separator. */
    static List<String> split(String path, String separator) throws JsonException {
        String[] names = path.split(separator, JsonGrammar.MAX_DEPTH + 1);
        if (names.length > JsonGrammar.MAX_DEPTH) {
            throw new JsonException("the path has more than " + JsonGrammar.MAX_DEPTH + " steps");
        }
        return List.of(names);
    }

    /** Negative if the step is no index. One too long for any array is the greatest int. */
    int index() {
        if (!mayBeIndex) {
            return -1;
        }
        return name.length() > MAX_INDEX_DIGITS ? Integer.MAX_VALUE : Integer.parseInt(name);
    }
}
