package io.flinkmerge.internal.strategy;

/** Reads the text between a strategy's parentheses. */
final class Arguments {

    static final int NO_LIMIT = Integer.MAX_VALUE;

    private Arguments() {}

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
