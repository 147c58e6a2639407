package io.flinkmerge.table.internal.clause;

/**
 * A piece of SQL text.
 *
 * @param value the text as written; for a quoted name, the name itself
 * @param start the offset of the first character
 * @param end the offset after the last character
 */
record Token(Kind kind, String value, int start, int end) {

    enum Kind {
        /** A keyword or an unquoted name. */
        WORD,
        /** A name that cannot be a keyword, because it is quoted or follows a dot. */
        NAME,
        STRING,
        NUMBER,
        HINT,
        SYMBOL
    }

    /** Whether this is the given symbol, or the given keyword in any letter case. */
    boolean is(String text) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && value.equalsIgnoreCase(text);
    }

    boolean isAnyOf(String... texts) {
        for (String text : texts) {
            if (is(text)) {
                return true;
            }
        }
        return false;
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.NAME;
    }
}
