package io.flinkmerge.jdbc.internal.type;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;

/**
 * Which different texts a column holds equal.
 *
 * @param ignoresCase whether A to Z equal a to z
 * @param remainder the name of the collation if it holds yet other texts equal, or else null
 */
public record Collation(
        boolean ignoresCase, boolean ignoresTrailingBlanks, @Nullable String remainder)
        implements Serializable {

    public static final Collation EXACT = new Collation(false, false, null);

    /** One text for all those that are known to equal the given one. */
    String formOf(String text) {
        String form = ignoresTrailingBlanks ? withoutTrailingBlanks(text) : text;
        if (!ignoresCase) {
            return form;
        }
        char[] letters = form.toCharArray();
        for (int i = 0; i < letters.length; i++) {
            if (letters[i] >= 'A' && letters[i] <= 'Z') {
                letters[i] = Character.toLowerCase(letters[i]);
            }
        }
        return new String(letters);
    }

    /** Unlike {@link String#stripTrailing}, it leaves tabs and line ends. */
    static String withoutTrailingBlanks(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }
}
