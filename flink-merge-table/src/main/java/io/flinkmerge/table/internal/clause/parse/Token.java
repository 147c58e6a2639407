package io.flinkmerge.table.internal.clause.parse;

/**
 * A piece of SQL text.
 *
 * @param value the text as written; for a quoted name, the name itself
 * @param start the offset of the first character
 * @param end the offset after the last character
 */
public record Token(Kind kind, String value, int start, int end) {

    /** What a token is. */
    public enum Kind {
        /** A keyword or an unquoted name. */
        WORD,
        /** A name that cannot be a keyword, because it is quoted or follows a dot. */
        NAME,
        STRING,
        NUMBER,
        HINT,
        SYMBOL,
        /** A string, name, hint or comment that is never closed, up to the end of the text. */
        UNCLOSED
    }

    /** Whether this is the given symbol, or the given keyword in any letter case. */
    public boolean is(String text) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && value.equalsIgnoreCase(text);
    }

    public boolean isAnyOf(String... texts) {
        for (String text : texts) {
            if (is(text)) {
                return true;
            }
        }
        return false;
    }

    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.NAME;
    }
}
