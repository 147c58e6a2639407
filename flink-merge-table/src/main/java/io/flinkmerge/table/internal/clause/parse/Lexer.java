package io.flinkmerge.table.internal.clause.parse;

import io.flinkmerge.internal.types.Names;
import io.flinkmerge.table.internal.clause.parse.Token.Kind;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts SQL into tokens the way Flink's parser does. Comments are dropped, hints are kept. */
public final class Lexer {

    private static final String COMMENT = "(?:--|//)[^\\r\\n]*+|/\\*(?!\\+).*?\\*/";
    private static final String STRING = "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'(?:[^']++|'')*+'";
    private static final String NAME = "`(?:[^`]++|``)*+`";
    private static final String WORD = "\\p{javaJavaIdentifierPart}++";

    /** A hint holds tokens, so a wildcard in a quoted path does not end it. */
    private static final String HINT =
            "/\\*\\+(?:"
                    + String.join("|", STRING, NAME, COMMENT, WORD)
                    + "|(?!\\*/|/\\*)[^'`])*+\\*/";

    /** Each group is named for the kind of token that it matches. */
    private static final Pattern TOKEN =
            Pattern.compile(
                    String.join(
                            "|",
                            COMMENT,
                            "(?<HINT>" + HINT + ")",
                            "(?<STRING>" + STRING + ")",
                            "(?<NAME>" + NAME + ")",
                            "(?<UNCLOSED>(?:[eE]?'|`|/\\*).*+)",
                            "(?<NUMBER>(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)",
                            "(?<WORD>" + WORD + ")",
                            "(?<SYMBOL><=|>=|<>|!=|=>|\\|\\||\\P{javaWhitespace})"),
                    Pattern.DOTALL);

    private Lexer() {}

    public static List<Token> tokenize(String sql) {
        List<Token> tokens = new ArrayList<>();
        Matcher match = TOKEN.matcher(sql);
        while (match.find()) {
            boolean afterDot = !tokens.isEmpty() && tokens.get(tokens.size() - 1).is(".");
            for (Kind kind : Kind.values()) {
                String text = match.group(kind.name());
                if (text != null) {
                    tokens.add(
                            new Token(
                                    kind == Kind.WORD && afterDot ? Kind.NAME : kind,
                                    kind == Kind.NAME ? Names.unquote(text, '`') : text,
                                    match.start(),
                                    match.end()));
                }
            }
        }
        return tokens;
    }

    /** A name as SQL text. */
    public static String quote(String name) {
        return Names.quote(name, '`');
    }
}
