package io.flinkmerge.format.internal.value;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Map;

/**
 * Finds the field at one place in an object: its start, or after a certain field.
 *
 * <p>Many producers send the same fields in the same order. Once a place has had one field twice,
 * the parser just compares the bytes with that name, which is faster than looking it up.
 */
final class NextField {

    private @Nullable PathTree last;
    private @Nullable PathTree expected;

    /** Moves to the next name or to the object's end. Null unless the name is among the fields. */
    @Nullable PathTree find(JsonParser parser, Map<String, PathTree> fields) throws IOException {
        if (expected == null) {
            parser.nextFieldName();
        } else if (parser.nextFieldName(expected.fieldName())) {
            return expected;
        }
        PathTree found =
                parser.hasToken(JsonToken.FIELD_NAME) ? fields.get(parser.currentName()) : null;
        if (found != null) {
            expected = found == last ? found : null;
            last = found;
        }
        return found;
    }
}
