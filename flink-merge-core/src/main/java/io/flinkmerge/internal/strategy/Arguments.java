package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.types.Names;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the text between a strategy's parentheses. A name that holds punctuation stands in
 * backticks, as in SQL. Mistakes are thrown as {@link Definition.Factory} says.
 */
final class Arguments {

    static final int NO_LIMIT = Integer.MAX_VALUE;

    private static final Pattern CALL = Pattern.compile("([^(]*)\\((.*)\\)", Pattern.DOTALL);

    /** A strategy as text. The arguments are empty if it has no parentheses. */
    record Call(String name, String arguments) {}

    private Arguments() {}

    static Call call(String text) {
        Matcher call = CALL.matcher(text.strip());
        return call.matches()
                ? new Call(call.group(1).strip(), call.group(2))
                : new Call(text.strip(), "");
    }

    /** Cuts at each separator outside backticks and parentheses. Blank text has no parts. */
    static List<String> split(String text, char separator) {
        List<String> parts = new ArrayList<>();
        boolean quoted = false;
        int depth = 0;
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next == '`') {
                quoted = !quoted;
            } else if (!quoted && (next == '(' || next == ')')) {
                depth += next == '(' ? 1 : -1;
            } else if (!quoted && depth == 0 && next == separator) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (quoted || depth != 0) {
            throw new IllegalArgumentException("a backtick or a parenthesis is not closed.");
        }
        if (!text.isBlank()) {
            parts.add(text.substring(start).strip());
        }
        return parts;
    }

    /** Reads the name of a field. */
    static String name(String text) {
        if (text.startsWith("`")) {
            return unquote(text, '`');
        }
        if (!text.matches("[^\\s'\"`()\\[\\]*.]+")) {
            throw new IllegalArgumentException(
                    "'"
                            + text
                            + "' is not the name of a field. A name that holds blanks or"
                            + " punctuation stands in backticks.");
        }
        return text;
    }

    /** Takes off the quotes, inside which a doubled one stands for itself. */
    static String unquote(String text, char quote) {
        String inner = Names.unquote(text, quote);
        if (!Names.quote(inner, quote).equals(text)) {
            throw new IllegalArgumentException(
                    "text that opens with " + quote + " must end with it, and double any inside.");
        }
        return inner;
    }

    /** Reads how many elements an array may keep. */
    static int limit(String text, String example) {
        if (!text.strip().matches("-?[0-9]{1,9}")) {
            throw new IllegalArgumentException(
                    "the limit must be a number of at most nine digits, as in " + example + ".");
        }
        int limit = Integer.parseInt(text.strip());
        if (limit < 1) {
            throw new IllegalArgumentException("the limit must be at least 1.");
        }
        return limit;
    }
}
