package io.flinkmerge.format.internal.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Map;

/**
 * Finds the field at one place in an object: its start, or after a certain field.
 *
 * <p>Many producers send the same fields in the same order. Once a place has had one field a few
 * times running, the parser just compares the bytes with that name, which is faster than looking it
 * up. A wrong guess is slower, so fields that come at random must not pass for a habit.
 */
final class NextField {

    private static final int REPEATS_TO_EXPECT = 4;

    private @Nullable PathTree expected;
    private int lastHash;
    private int repeats;

    /** Moves to the next name or to the object's end. Null unless the name is among the fields. */
    @Nullable PathTree find(JsonParser parser, Map<String, PathTree> fields) throws IOException {
        if (expected == null) {
            return lookUp(parser.nextFieldName(), fields);
        } else if (parser.nextFieldName(expected.fieldName())) {
            return expected;
        }
        return parser.hasToken(JsonToken.FIELD_NAME) ? lookUp(parser.currentName(), fields) : null;
    }

    private @Nullable PathTree lookUp(@Nullable String name, Map<String, PathTree> fields) {
        PathTree found = name == null ? null : fields.get(name);
        if (name != null && found != null) {
            repeats = name.hashCode() == lastHash ? repeats + 1 : 0;
            lastHash = name.hashCode();
            expected = repeats >= REPEATS_TO_EXPECT ? found : null;
        }
        return found;
    }
}
