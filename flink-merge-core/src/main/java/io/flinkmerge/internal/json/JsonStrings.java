package io.flinkmerge.internal.json;

import java.util.HexFormat;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Converts between a JSON string and its characters. Lone surrogates survive both ways. */
public final class JsonStrings {

    private JsonStrings() {}

    /** The characters of the valid JSON string at the span, which includes its quotes. */
    static String decode(byte[] text, int start, int end) {
        String spelled = new String(text, start + 1, end - start - 2, UTF_8);
        int escape = spelled.indexOf('\\');
        if (escape < 0) {
            return spelled;
        }
        StringBuilder out = new StringBuilder(spelled.length());
        int position = 0;
        for (; escape >= 0; escape = spelled.indexOf('\\', position)) {
            out.append(spelled, position, escape);
            char form = spelled.charAt(escape + 1);
            position = escape + 2;
            if (form == 'u') {
                out.append((char) HexFormat.fromHexDigits(spelled, position, position + 4));
                position += 4;
            } else {
                out.append(KeyEscapes.meaningOf(form));
            }
        }
        return out.append(spelled, position, spelled.length()).toString();
    }

    /** The JSON string, in the one spelling that {@link KeyEscapes} gives a key. */
    public static String quote(String characters) {
        StringBuilder out = new StringBuilder(characters.length() + 2).append('"');
        characters.codePoints().forEach(next -> KeyEscapes.spell(next, out));
        return out.append('"').toString();
    }
}
