package io.flinkmerge.internal.json;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Checks a text by the grammar of RFC 8259. It works on a copy that ends in zeros, which JSON
 * allows nowhere, so no step has to look for the end. Each step takes a position and returns the
 * one after what it has checked.
 *
 * <p>Jackson takes longer to check a small patch than the merge takes to apply it. It also lets
 * some invalid UTF-8 pass, and refuses an escaped lone surrogate in a key.
 */
final class JsonGrammar {

    static final int MAX_DEPTH = 1_000;

    private static final int DECODED_AT_ONCE = 1024;

    private final String subject;
    private byte[] text = {};
    private int length;
    private boolean ascii;
    private boolean tooDeep;

    /** The subject is what messages call the text's value. */
    JsonGrammar(String subject) {
        this.subject = subject;
    }

    /** Copies a text, and returns where its value starts. */
    int begin(byte[] source, int offset, int sourceLength) {
        length = sourceLength;
        tooDeep = false;
        if (!Buffers.suits(text.length, length + Long.BYTES)) {
            text = Buffers.fit(text, length + Long.BYTES);
        }
        System.arraycopy(source, offset, text, 0, length);
        JsonText.clearWord(text, length);
        ascii = JsonText.isAscii(text, length);
        return JsonText.contentStart(text, 0, length);
    }

    /** The copy, in which a caller may change what has been checked. */
    byte[] text() {
        return text;
    }

    /** Checks that only white space follows the value, and that the original is UTF-8. */
    void finish(int valueEnd, byte[] source, int offset) throws JsonException {
        int end = whiteSpace(valueEnd);
        if (end != length) {
            throw refusal("text follows " + subject, end);
        }
        if (!ascii) {
            checkUtf8(ByteBuffer.wrap(source, offset, length).slice());
        }
    }

    /** The depth is the number of containers around the value. */
    int value(int start, int depth) throws JsonException {
        return switch (text[start]) {
            case '"' -> string(start);
            case '{' -> container(start, '}', depth + 1);
            case '[' -> container(start, ']', depth + 1);
            case 't' -> word(start, "true");
            case 'f' -> word(start, "false");
            case 'n' -> word(start, "null");
            default -> number(start);
        };
    }

    int string(int start) throws JsonException {
        int position = JsonText.plainEnd(text, expect(start, '"'));
        while (text[position] == '\\') {
            position = JsonText.plainEnd(text, escaped(position + 1));
        }
        return expect(position, '"');
    }

    /** Steps over a colon or a comma, and the white space around it. */
    int separator(int start, char separator) throws JsonException {
        return whiteSpace(
                text[start] == separator ? start + 1 : expect(whiteSpace(start), separator));
    }

    /** Steps into a container at the given level, and over the white space there. */
    int open(int start, int level) throws JsonException {
        if (level > MAX_DEPTH) {
            tooDeep = true;
            throw refusal("nesting exceeds " + MAX_DEPTH + " levels", start);
        }
        return whiteSpace(start + 1);
    }

    /** Whether the text was refused for its nesting, and so may be valid. */
    boolean wasTooDeep() {
        return tooDeep;
    }

    int whiteSpace(int start) {
        int position = start;
        while (JsonText.isWhiteSpace(text[position])) {
            position++;
        }
        return position;
    }

    JsonException refusal(String cause, int position) {
        return new JsonException(cause + " at byte " + position);
    }

    private int container(int start, char closing, int level) throws JsonException {
        int position = open(start, level);
        for (boolean first = true; text[position] != closing; first = false) {
            if (!first) {
                position = separator(position, ',');
            }
            if (closing == '}') {
                position = separator(string(position), ':');
            }
            position = whiteSpace(value(position, level));
        }
        return position + 1;
    }

    private int escaped(int start) throws JsonException {
        if (text[start] != 'u') {
            return expectThat("\"\\/bfnrt".indexOf(text[start]) >= 0, start);
        }
        int position = start + 1;
        for (int digit = 0; digit < 4; digit++) {
            position = expectThat(HexFormat.isHexDigit(text[position] & 0xFF), position);
        }
        return position;
    }

    private int number(int start) throws JsonException {
        int position = text[start] == '-' ? start + 1 : start;
        position = text[position] == '0' ? position + 1 : digits(position);
        if (text[position] == '.') {
            position = digits(position + 1);
        }
        if (text[position] == 'e' || text[position] == 'E') {
            boolean signed = text[position + 1] == '+' || text[position + 1] == '-';
            position = digits(position + (signed ? 2 : 1));
        }
        return position;
    }

    private int digits(int start) throws JsonException {
        int position = start;
        while (text[position] >= '0' && text[position] <= '9') {
            position++;
        }
        expectThat(position > start, start);
        return position;
    }

    private int word(int start, String word) throws JsonException {
        int position = start;
        for (int i = 0; i < word.length(); i++) {
            position = expect(position, word.charAt(i));
        }
        return position;
    }

    private int expect(int position, char expected) throws JsonException {
        return expectThat(text[position] == expected, position);
    }

    private int expectThat(boolean allowed, int position) throws JsonException {
        if (!allowed) {
            throw malformed(position);
        }
        return position + 1;
    }

    private JsonException malformed(int position) {
        return refusal(position == length ? subject + " is cut off" : "malformed JSON", position);
    }

    private void checkUtf8(ByteBuffer bytes) throws JsonException {
        CharsetDecoder decoder = UTF_8.newDecoder();
        CharBuffer decoded = CharBuffer.allocate(Math.min(length, DECODED_AT_ONCE));
        CoderResult result;
        do {
            result = decoder.decode(bytes, decoded.clear(), true);
        } while (result.isOverflow());
        if (result.isError()) {
            throw refusal("invalid UTF-8", bytes.position());
        }
    }
}
