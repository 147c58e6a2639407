package io.flinkmerge.launcher;

import io.flinkmerge.table.internal.clause.parse.Position;
import io.flinkmerge.table.internal.clause.parse.Token;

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
        Words words = Words.of(sql);
        List<Token> tokens = words.tokens();
        List<Statement> statements = new ArrayList<>();
        Position position = Position.START;
        int offset = 0;
        int first = 0;
        while (first < tokens.size()) {
            int end = endOfStatement(words, first);
            if (end > first) {
                position = position.advance(sql, offset, tokens.get(first).start());
                offset = tokens.get(first).start();
                String text = sql.substring(offset, tokens.get(end - 1).end());
                statements.add(
                        new Statement(
                                text, position.line(), position.column(), end < tokens.size()));
            }
            first = end + 1;
        }
        return statements;
    }

    private static int endOfStatement(Words words, int first) {
        boolean inBlock = false;
        for (int i = first; i < words.tokens().size(); i++) {
            if (words.at(i, "STATEMENT", "SET", "BEGIN")) {
                inBlock = true;
            } else if (words.at(i, "BEGIN", "END")) {
                inBlock = false;
            } else if (words.at(i, ";")) {
                if (!inBlock) {
                    return i;
                }
                inBlock = !words.at(i + 1, "END");
            }
        }
        return words.tokens().size();
    }

    /** The text at its place in the script, so that Flink's errors give the script's lines. */
    String positioned() {
        return "\n".repeat(line - 1) + " ".repeat(column - 1) + text;
    }

    boolean is(String command) {
        return text.equalsIgnoreCase(command);
    }

    boolean isMerge() {
        Words words = Words.of(text);
        return words.startsWithAnyOf("MERGE", "WITH") && words.indexOf("MERGE", "INTO") >= 0;
    }

    /** Whether it changes the rows of a table, so that running it twice could differ from once. */
    boolean writesRows() {
        Words words = Words.of(text);
        return words.startsWithAnyOf(
                        "INSERT", "UPDATE", "DELETE", "TRUNCATE", "CALL", "EXECUTE", "END")
                || words.at(0, "COMPILE", "AND", "EXECUTE")
                || isMerge();
    }
}
