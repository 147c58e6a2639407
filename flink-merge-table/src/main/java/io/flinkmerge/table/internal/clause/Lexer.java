package io.flinkmerge.table.internal.clause;

import io.flinkmerge.table.internal.clause.Token.Kind;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts SQL into tokens the way Flink's parser does. Comments are dropped, hints are kept. */
final class Lexer {

    private static final Pattern NUMBER =
            Pattern.compile("(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
    private static final Set<String> TWO_CHARACTER_SYMBOLS =
            Set.of("<=", ">=", "<>", "!=", "||", "=>");

    private final SqlText sql;
    private final String text;
    private final Matcher number;
    private final List<Token> tokens = new ArrayList<>();
    private int offset;

    private Lexer(SqlText sql) {
        this.sql = sql;
        this.text = sql.text();
        this.number = NUMBER.matcher(text);
    }

    static List<Token> tokenize(SqlText sql) {
        Lexer lexer = new Lexer(sql);
        while (lexer.skipBlanksAndComments()) {
            lexer.tokens.add(lexer.readToken());
        }
        return lexer.tokens;
    }

    /** Whether the first token is the given keyword. Whatever follows it is not read. */
    static boolean startsWith(SqlText sql, String keyword) {
        Lexer lexer = new Lexer(sql);
        return lexer.skipBlanksAndComments() && lexer.readWord().equalsIgnoreCase(keyword);
    }

    /** Returns whether a token follows. */
    private boolean skipBlanksAndComments() {
        while (offset < text.length()) {
            if (Character.isWhitespace(text.charAt(offset))) {
                offset++;
            } else if (at("--") || at("//")) {
                while (offset < text.length() && !at("\n") && !at("\r")) {
                    offset++;
                }
            } else if (at("/*") && !at("/*+")) {
                int end = text.indexOf("*/", offset + 2);
                if (end < 0) {
                    throw sql.error(offset, "this comment is never closed with */.");
                }
                offset = end + 2;
            } else {
                return true;
            }
        }
        return false;
    }

    private Token readToken() {
        int start = offset;
        if (at("`")) {
            skipQuoted("`");
            String name = text.substring(start + 1, offset - 1).replace("``", "`");
            return new Token(Kind.NAME, name, start, offset);
        }
        Kind kind = skipUnquotedToken();
        return new Token(kind, text.substring(start, offset), start, offset);
    }

    private Kind skipUnquotedToken() {
        if (at("\"")) {
            throw sql.error(
                    offset,
                    "Flink SQL has no double quotes. Write `name` for a name and 'text' for text.");
        } else if (at("/*+")) {
            skipHint();
            return Kind.HINT;
        } else if (at("'")) {
            skipQuoted("'");
            return Kind.STRING;
        } else if (at("E'") || at("e'")) {
            skipStringWithEscapes();
            return Kind.STRING;
        } else if (number.region(offset, text.length()).lookingAt()) {
            offset = number.end();
            return Kind.NUMBER;
        } else if (!readWord().isEmpty()) {
            boolean afterDot = !tokens.isEmpty() && tokens.get(tokens.size() - 1).is(".");
            return afterDot ? Kind.NAME : Kind.WORD;
        }
        offset += TWO_CHARACTER_SYMBOLS.stream().anyMatch(this::at) ? 2 : 1;
        return Kind.SYMBOL;
    }

    private String readWord() {
        int start = offset;
        while (offset < text.length() && Character.isJavaIdentifierPart(text.charAt(offset))) {
            offset++;
        }
        return text.substring(start, offset);
    }

    /** Skips to the closing quote; a doubled quote stands for itself. */
    private void skipQuoted(String quote) {
        int start = offset;
        do {
            offset = text.indexOf(quote, offset + 1) + 1;
            if (offset == 0) {
                throw sql.error(start, "this " + quote + " is never closed.");
            }
        } while (at(quote));
    }

    private void skipStringWithEscapes() {
        int quote = offset + 1;
        for (offset += 2; offset < text.length(); offset++) {
            if (at("\\") || at("''")) {
                offset++;
            } else if (at("'")) {
                offset++;
                return;
            }
        }
        throw sql.error(quote, "this ' is never closed.");
    }

    /** A hint's strings may hold the characters that end a comment, as a path's wildcard does. */
    private void skipHint() {
        int start = offset;
        offset += "/*+".length();
        while (!at("*/")) {
            if (offset >= text.length()) {
                throw sql.error(start, "this hint is never closed with */.");
            } else if (at("'")) {
                skipQuoted("'");
            } else {
                offset++;
            }
        }
        offset += "*/".length();
    }

    private boolean at(String prefix) {
        return text.startsWith(prefix, offset);
    }
}
