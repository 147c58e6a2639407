package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Finds some fields in object after object, in one pass over each and without making nodes. */
public final class FieldFinder {

    private static final int MISSING = -1;

    private final byte[][] keys;
    private final int[] starts;
    private final int[] ends;
    private byte[] text = {};

    public FieldFinder(List<String> names) {
        keys =
                names.stream()
                        .map(name -> JsonStrings.quote(name).getBytes(UTF_8))
                        .toArray(byte[][]::new);
        starts = new int[keys.length];
        ends = new int[keys.length];
    }

    /**
     * Reads an element of a valid array without white space, and returns its end. One that is no
     * object has no fields.
     */
    public int read(byte[] source, int start) {
        text = source;
        Arrays.fill(starts, MISSING);
        if (source[start] != '{' || source[start + 1] == '}') {
            return JsonText.valueEnd(source, start);
        }
        int position = start;
        do {
            int keyStart = position + 1;
            int stop = JsonText.nextQuoteOrBackslash(source, keyStart + 1);
            int keyEnd = source[stop] == '"' ? stop + 1 : JsonText.stringEnd(source, keyStart);
            position = JsonText.valueEnd(source, keyEnd + 1);
            if (source[stop] == '"') {
                note(source, keyStart, keyEnd, keyEnd + 1, position);
            } else {
                byte[] key = Arrays.copyOfRange(source, keyStart, keyEnd);
                note(key, 0, KeyEscapes.normalise(key, 0, key.length), keyEnd + 1, position);
            }
        } while (source[position] == ',');
        return position + 1;
    }

    private void note(byte[] key, int keyStart, int keyEnd, int valueStart, int valueEnd) {
        for (int field = 0; field < keys.length; field++) {
            int length = keys[field].length;
            if (length == keyEnd - keyStart
                    && JsonText.equal(keys[field], 0, key, keyStart, length)) {
                starts[field] = valueStart;
                ends[field] = valueEnd;
            }
        }
    }

    public boolean isTrue(int field) {
        return starts[field] != MISSING && text[starts[field]] == 't';
    }

    /** Bytes that are equal for equal values, such as 1 and 1.0; null if missing or null. */
    public @Nullable ByteBuffer canonicalValue(int field) {
        int start = starts[field];
        if (start == MISSING || text[start] == 'n') {
            return null;
        }
        int length = ends[field] - start;
        return JsonScalar.isCanonical(text, start, ends[field])
                ? ByteBuffer.wrap(text, start, length)
                : ByteBuffer.wrap(
                        JsonValue.trusted(text, start, length).canonical().getBytes(UTF_8));
    }
}
