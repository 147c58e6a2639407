package io.flinkmerge.internal.json;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/**
 * Gives each key one spelling. Only what UTF-8 JSON cannot hold otherwise stays escaped: quotes,
 * backslashes, control characters and lone surrogates, each in its shortest form and in lower case.
 */
final class KeyEscapes {
    private static final String SHORT_FORMS = "\"\\bfnrt";
    private static final String SHORT_FORM_MEANINGS = "\"\\\b\f\n\r\t";
    private static final int UNICODE_ESCAPE_LENGTH = 6;

    private KeyEscapes() {}

    /** Respells a valid JSON string in place, which never lengthens it, and returns its new end. */
    static int normalise(byte[] text, int start, int end) {
        int read = start;
        int write = start;
        while (read < end) {
            if (text[read] != '\\') {
                text[write++] = text[read++];
            } else if (text[read + 1] == '/') {
                text[write++] = '/';
                read += 2;
            } else if (text[read + 1] != 'u') {
                text[write++] = text[read++];
                text[write++] = text[read++];
            } else {
                int codePoint = codePointAt(text, read);
                read += Character.charCount(codePoint) * UNICODE_ESCAPE_LENGTH;
                String spelled = spell(codePoint, new StringBuilder()).toString();
                for (byte next : spelled.getBytes(StandardCharsets.UTF_8)) {
                    text[write++] = next;
                }
            }
        }
        return write;
    }

    private static int codePointAt(byte[] text, int escape) {
        char first = codeUnitAt(text, escape);
        int next = escape + UNICODE_ESCAPE_LENGTH;
        if (Character.isHighSurrogate(first) && text[next] == '\\' && text[next + 1] == 'u') {
            char second = codeUnitAt(text, next);
            if (Character.isLowSurrogate(second)) {
                return Character.toCodePoint(first, second);
            }
        }
        return first;
    }

    private static char codeUnitAt(byte[] text, int escape) {
        return (char)
                HexFormat.fromHexDigits(new String(text, escape + 2, 4, StandardCharsets.US_ASCII));
    }

    /** The character that a backslash and the given one stand for. */
    static char meaningOf(char form) {
        return form == '/' ? form : SHORT_FORM_MEANINGS.charAt(SHORT_FORMS.indexOf(form));
    }

    static StringBuilder spell(int codePoint, StringBuilder out) {
        int shortForm = SHORT_FORM_MEANINGS.indexOf(codePoint);
        if (shortForm >= 0) {
            return out.append('\\').append(SHORT_FORMS.charAt(shortForm));
        }
        if (codePoint < ' ' || Character.getType(codePoint) == Character.SURROGATE) {
            return out.append("\\u").append(HexFormat.of().toHexDigits((char) codePoint));
        }
        return out.appendCodePoint(codePoint);
    }
}
