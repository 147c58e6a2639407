package io.flinkmerge.launcher;

import java.util.ArrayList;
import java.util.List;

/**
 * One statement of a script or of what was typed at the prompt.
 *
 * @param text from its first word to its last, without the semicolon
 * @param line where it starts, from 1
 * @param column where it starts, from 1
 * @param closed whether a semicolon ended it
 */
record Statement(String text, int line, int column, boolean closed) {

    /** Cuts at semicolons. A {@code STATEMENT SET BEGIN ... END} block stays in one piece. */
    static List<Statement> split(String sql) {
        List<Token> tokens = Token.scan(sql);
        List<Statement> statements = new ArrayList<>();
        int line = 1;
        int lineStart = 0;
        int position = 0;
        int first = 0;
        while (first < tokens.size()) {
            int end = endOfStatement(tokens, first);
            if (end > first) {
                for (; position < tokens.get(first).start(); position++) {
                    if (sql.charAt(position) == '\n') {
                        line++;
                        lineStart = position + 1;
                    }
                }
                String text = sql.substring(position, tokens.get(end - 1).end());
                int column = position - lineStart + 1;
                statements.add(new Statement(text, line, column, end < tokens.size()));
            }
            first = end + 1;
        }
        return statements;
    }

    private static int endOfStatement(List<Token> tokens, int first) {
        boolean inBlock = false;
        for (int i = first; i < tokens.size(); i++) {
            if (Token.match(tokens, i, "STATEMENT", "SET", "BEGIN")) {
                inBlock = true;
            } else if (Token.match(tokens, i, "BEGIN", "END")) {
                inBlock = false;
            } else if (tokens.get(i).is(";")) {
                if (!inBlock) {
                    return i;
                }
                inBlock = !Token.match(tokens, i + 1, "END");
            }
        }
        return tokens.size();
    }

    /** The text at its place in the script, so that Flink's errors give the script's lines. */
    String positioned() {
        return "\n".repeat(line - 1) + " ".repeat(column - 1) + text;
    }

    boolean is(String command) {
        return text.equalsIgnoreCase(command);
    }
}
