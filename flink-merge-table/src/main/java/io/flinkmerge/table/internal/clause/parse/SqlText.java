package io.flinkmerge.table.internal.clause.parse;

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
        Position position = Position.of(text, offset);
        return new ValidationException(
                "Invalid %s at line %d, column %d: %s"
                        .formatted(subject, position.line(), position.column(), problem));
    }

    /**
     * White space that takes Flink's parser to the given offset, so that the lines and columns in
     * its messages are the user's.
     *
     * @param written the text that the caller puts before the white space
     */
    String paddingTo(int offset, String written) {
        Position from = Position.of(written, written.length());
        Position to = Position.of(text, offset);
        return from.line() < to.line()
                ? "\n".repeat(to.line() - from.line()) + " ".repeat(to.column() - 1)
                : " ".repeat(Math.max(0, to.column() - from.column()));
    }
}
