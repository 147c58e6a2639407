package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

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
        if (text != source) {
            text = source;
        }
        Arrays.fill(starts, MISSING);
        if (source[start] != '{' || source[start + 1] == '}') {
            return JsonText.valueEnd(source, start);
        }
        int position = start;
        do {
            int keyStart = position + 1;
            int stop = JsonText.nextQuoteOrBackslash(source, keyStart + 1);
            if (source[stop] == '"') {
                position = JsonText.valueEnd(source, stop + 2);
                note(source, keyStart, stop + 1, stop + 2, position);
            } else {
                position = readEscapedMember(keyStart);
            }
        } while (source[position] == ',');
        return position + 1;
    }

    private int readEscapedMember(int keyStart) {
        int keyEnd = JsonText.stringEnd(text, keyStart);
        int valueEnd = JsonText.valueEnd(text, keyEnd + 1);
        byte[] key = Arrays.copyOfRange(text, keyStart, keyEnd);
        note(key, 0, KeyEscapes.normalise(key, 0, key.length), keyEnd + 1, valueEnd);
        return valueEnd;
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

    /** Whether the field is there, and not null. */
    public boolean hasValue(int field) {
        return starts[field] != MISSING && text[starts[field]] != 'n';
    }

    /** Where the value of a field that has one starts. */
    public int start(int field) {
        return starts[field];
    }

    public int length(int field) {
        return ends[field] - starts[field];
    }

    /** The one spelling of all equal values, such as 1 and 1.0; null if the text has it already. */
    public byte @Nullable [] respelled(int field) {
        return JsonScalar.isCanonical(text, start(field), ends[field])
                ? null
                : JsonValue.trusted(text, start(field), length(field)).canonical().getBytes(UTF_8);
    }
}
