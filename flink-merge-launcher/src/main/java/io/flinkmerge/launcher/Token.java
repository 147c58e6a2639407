package io.flinkmerge.launcher;

import java.util.List;
import java.util.regex.Pattern;

/** A word, a quoted text or a sign of SQL: just enough to tell code from strings and comments. */
record Token(String text, int start, int end) {
    // A quote or comment that is never closed runs to the end, so that Flink reports it.
    private static final Pattern TOKEN =
            Pattern.compile(
                    "((?:--|//)[^\\n]*+|/\\*(?!\\+).*?\\*/)"
                            + "|/\\*.*?(?:\\*/|\\z)|'[^']*+'?|`[^`]*+`?|\\w++|\\S",
                    Pattern.DOTALL);

    private static final int COMMENT = 1;

    /** Leaves out blanks and comments. A hint looks like a comment, but is a token. */
    static List<Token> scan(String sql) {
        return TOKEN.matcher(sql)
                .results()
                .filter(match -> match.group(COMMENT) == null)
                .map(match -> new Token(match.group(), match.start(), match.end()))
                .toList();
    }

    /** Whether the tokens from {@code index} on begin with the given words, in any case. */
    static boolean match(List<Token> tokens, int index, String... words) {
        for (int i = 0; i < words.length; i++) {
            if (index + i >= tokens.size() || !tokens.get(index + i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    boolean is(String word) {
        return text.equalsIgnoreCase(word);
    }

    boolean isStringOrHint() {
        return text.startsWith("'") || text.startsWith("/*+");
    }
}
