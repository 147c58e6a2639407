package io.flinkmerge.table.internal.clause.parse;

/** A place in a text, counted from 1 as in Flink's messages. */
public record Position(int line, int column) {

    public static final Position START = new Position(1, 1);

    static Position of(String text, int offset) {
        return START.advance(text, 0, offset);
    }

    /** The place of offset {@code to}, if this is that of offset {@code from}. */
    public Position advance(String text, int from, int to) {
        int lines = line;
        int lineStart = from - column + 1;
        for (int i = from; i < to; i++) {
            char c = text.charAt(i);
            if (c == '\n' || (c == '\r' && !text.startsWith("\n", i + 1))) {
                lines++;
                lineStart = i + 1;
            }
        }
        return new Position(lines, to - lineStart + 1);
    }
}
