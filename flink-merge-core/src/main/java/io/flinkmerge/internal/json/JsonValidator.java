package io.flinkmerge.internal.json;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Decides whether bytes are exactly one JSON value in UTF-8, by the grammar of RFC 8259.
 *
 * <p>Jackson takes longer to check a small patch than the merge takes to apply it. It also lets
 * some invalid UTF-8 pass, and refuses an escaped lone surrogate in a key.
 */
final class JsonValidator {

    static final int MAX_DEPTH = 1_000;
    private static final byte[] NO_TEXT = {};

    private final CharsetDecoder utf8 = UTF_8.newDecoder();
    private final CharBuffer decoded = CharBuffer.allocate(1024);

    private byte[] text = NO_TEXT;
    private int position;
    private int end;
    private boolean ascii;
    private boolean tooDeep;
    private String problem = "";

    boolean acceptsObject(byte[] source, int offset, int length) {
        return accepts(source, offset, length, true);
    }

    boolean acceptsValue(byte[] source, int offset, int length) {
        return accepts(source, offset, length, false);
    }

    private boolean accepts(byte[] source, int offset, int length, boolean object) {
        text = source;
        end = offset + length;
        position = JsonText.contentStart(source, offset, end);
        ascii = true;
        tooDeep = false;
        boolean valid = isOneValue(offset, object) && (ascii || isUtf8(offset));
        text = NO_TEXT;
        return valid;
    }

    String problem() {
        return problem;
    }

    private boolean isOneValue(int offset, boolean object) {
        String what = object ? "the object" : "the value";
        if (object && peek() != '{') {
            return refuse("no JSON object starts", offset);
        } else if (skipValue(0)) {
            skipWhiteSpace();
            return position == end || refuse("text follows " + what, offset);
        } else if (tooDeep) {
            return refuse("nesting exceeds " + MAX_DEPTH + " levels", offset);
        }
        return refuse(position == end ? what + " is cut off" : "malformed JSON", offset);
    }

    /** Like the methods below, it returns false at the first byte that the grammar forbids. */
    private boolean skipValue(int depth) {
        return switch (skipWhiteSpace()) {
            case '{' -> skipContainer('}', depth + 1);
            case '[' -> skipContainer(']', depth + 1);
            case '"' -> skipString();
            case 't' -> skip("true");
            case 'f' -> skip("false");
            case 'n' -> skip("null");
            default -> skipNumber();
        };
    }

    private boolean skipContainer(char closing, int depth) {
        if (depth > MAX_DEPTH) {
            tooDeep = true;
            return false;
        }
        position++;
        if (skipWhiteSpace() != closing) {
            do {
                if ((closing == '}' && !skipKey()) || !skipValue(depth)) {
                    return false;
                }
            } while (skipWhiteSpace() == ',' && skip(','));
        }
        return skip(closing);
    }

    private boolean skipKey() {
        return skipWhiteSpace() == '"' && skipString() && skipWhiteSpace() == ':' && skip(':');
    }

    private boolean skipString() {
        position++;
        while (true) {
            position = JsonText.plainEnd(text, position, end);
            if (peek() < 0) {
                ascii = false;
                position++;
            } else if (!skip('\\')) {
                return skip('"');
            } else if (!skipEscaped()) {
                return false;
            }
        }
    }

    private boolean skipEscaped() {
        if (!skip('u')) {
            return skipIf("\"\\/bfnrt".indexOf(peek()) >= 0);
        }
        for (int digit = 0; digit < 4; digit++) {
            if (!skipIf(HexFormat.isHexDigit(Byte.toUnsignedInt(peek())))) {
                return false;
            }
        }
        return true;
    }

    private boolean skipNumber() {
        skip('-');
        if (!(skip('0') || skipDigits()) || (skip('.') && !skipDigits())) {
            return false;
        }
        if (skip('e') || skip('E')) {
            skipIf(peek() == '+' || peek() == '-');
            return skipDigits();
        }
        return true;
    }

    private boolean skipDigits() {
        int start = position;
        while (peek() >= '0' && peek() <= '9') {
            position++;
        }
        return position > start;
    }

    private boolean skip(String word) {
        for (int i = 0; i < word.length(); i++) {
            if (!skip(word.charAt(i))) {
                return false;
            }
        }
        return true;
    }

    private boolean skip(char expected) {
        return skipIf(peek() == expected);
    }

    private boolean skipIf(boolean allowed) {
        if (allowed) {
            position++;
        }
        return allowed;
    }

    /** Returns the byte after it. */
    private byte skipWhiteSpace() {
        while (JsonText.isWhiteSpace(peek())) {
            position++;
        }
        return peek();
    }

    /** The end reads as a zero byte, which JSON allows nowhere. */
    private byte peek() {
        return position < end ? text[position] : 0;
    }

    private boolean isUtf8(int offset) {
        ByteBuffer bytes = ByteBuffer.wrap(text, offset, end - offset);
        utf8.reset();
        CoderResult result;
        do {
            result = utf8.decode(bytes, decoded.clear(), true);
        } while (result.isOverflow());
        position = bytes.position();
        return !result.isError() || refuse("invalid UTF-8", offset);
    }

    private boolean refuse(String cause, int offset) {
        problem = cause + " at byte " + (position - offset);
        return false;
    }
}
