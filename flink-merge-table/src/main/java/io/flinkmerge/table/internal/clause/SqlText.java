package io.flinkmerge.table.internal.clause;

import org.apache.flink.table.api.ValidationException;

/**
 * SQL as the user wrote it, so that errors can point into it.
 *
 * @param subject what error messages call the text, such as "MERGE statement"
 */
record SqlText(String subject, String text) {

    private static final String BYTE_ORDER_MARK = "\uFEFF";

    SqlText {
        text = text.startsWith(BYTE_ORDER_MARK) ? text.substring(1) : text;
    }

    ValidationException error(int offset, String problem) {
        Position position = position(offset);
        return new ValidationException(
                "Invalid %s at line %d, column %d: %s"
                        .formatted(subject, position.line(), position.column(), problem));
    }

    /**
     * White space that takes Flink's parser to the given offset, so that the lines and columns in
     * its messages are the user's.
     *
     * @param written how many characters the caller puts before the white space
     */
    String paddingTo(int offset, int written) {
        Position position = position(offset);
        int taken = position.line() == 1 ? written : 0;
        return "\n".repeat(position.line() - 1)
                + " ".repeat(Math.max(0, position.column() - 1 - taken));
    }

    private Position position(int offset) {
        int line = 1;
        int lineStart = 0;
        for (int i = 0; i < offset; i++) {
            char c = text.charAt(i);
            if (c == '\n' || (c == '\r' && !text.startsWith("\n", i + 1))) {
                line++;
                lineStart = i + 1;
            }
        }
        return new Position(line, offset - lineStart + 1);
    }

    private record Position(int line, int column) {}
}
