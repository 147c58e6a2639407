package io.flinkmerge.table.internal.clause.parse;

import org.apache.flink.table.api.ValidationException;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A run of tokens whose brackets are balanced. {@code CASE ... END} counts as a bracket, and "top
 * level" means outside all of them. Indexes count from the fragment's first token.
 */
public final class Fragment {

    /** Far more than people write, and few enough for the recursion here and in Flink. */
    private static final int MAX_NESTING = 100;

    private final SqlText sql;
    private final List<Token> tokens;

    /** For an opening bracket, how many tokens later it closes; zero for other tokens. */
    private final int[] spans;

    private final int from;
    private final int to;

    private Fragment(SqlText sql, List<Token> tokens, int[] spans, int from, int to) {
        this.sql = sql;
        this.tokens = tokens;
        this.spans = spans;
        this.from = from;
        this.to = to;
    }

    /**
     * All the tokens of a text.
     *
     * @param subject what error messages call the text, such as "MERGE statement"
     */
    public static Fragment of(String subject, String text) {
        SqlText sql = new SqlText(subject, text);
        List<Token> tokens = Lexer.tokenize(sql.text());
        tokens.forEach(token -> checkValid(sql, token));
        return new Fragment(sql, tokens, matchBrackets(sql, tokens), 0, tokens.size());
    }

    private static void checkValid(SqlText sql, Token token) {
        if (token.is("\"")) {
            throw sql.error(
                    token.start(),
                    "Flink SQL has no double quotes. Write `name` for a name and 'text' for text.");
        } else if (token.kind() == Token.Kind.UNCLOSED) {
            String opened =
                    switch (token.value().charAt(0)) {
                        case '/' -> token.value().startsWith("/*+") ? "hint" : "comment";
                        case '`' -> "`";
                        default -> "'";
                    };
            throw sql.error(token.start(), "this " + opened + " is never closed.");
        }
    }

    private static int[] matchBrackets(SqlText sql, List<Token> tokens) {
        int[] spans = new int[tokens.size()];
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.isAnyOf("(", "[", "CASE")) {
                open.push(i);
                if (open.size() > MAX_NESTING) {
                    throw sql.error(
                            token.start(), "brackets nest more than " + MAX_NESTING + " deep.");
                }
            } else if (token.isAnyOf(")", "]", "END")) {
                if (open.isEmpty()) {
                    throw sql.error(token.start(), "this " + token.value() + " closes nothing.");
                }
                int opener = open.pop();
                if (!token.is(closerOf(tokens.get(opener)))) {
                    throw neverClosed(sql, tokens.get(opener));
                }
                spans[opener] = i - opener;
            }
        }
        if (!open.isEmpty()) {
            throw neverClosed(sql, tokens.get(open.pop()));
        }
        return spans;
    }

    private static String closerOf(Token opener) {
        return switch (opener.value()) {
            case "(" -> ")";
            case "[" -> "]";
            default -> "END";
        };
    }

    private static ValidationException neverClosed(SqlText sql, Token opener) {
        return sql.error(
                opener.start(),
                "this " + opener.value() + " is never closed with " + closerOf(opener) + ".");
    }

    public int size() {
        return to - from;
    }

    public boolean isEmpty() {
        return from == to;
    }

    public Token token(int index) {
        return tokens.get(from + index);
    }

    /** Whether there is a token at the index, and it is one of the given keywords or symbols. */
    public boolean has(int index, String... texts) {
        return index >= 0 && index < size() && token(index).isAnyOf(texts);
    }

    public boolean hasName(int index) {
        return index < size() && token(index).isName();
    }

    /** Whether the fragment is this one keyword or symbol and nothing else. */
    public boolean is(String text) {
        return size() == 1 && has(0, text);
    }

    /** The index after the token at the given index, or after the bracket that it opens. */
    public int next(int index) {
        return index + spans[from + index] + 1;
    }

    /** The indexes of the top-level tokens. A bracket is represented by its opening token. */
    public IntStream topLevel() {
        return IntStream.iterate(0, index -> index < size(), this::next);
    }

    public Fragment slice(int start, int end) {
        return new Fragment(sql, tokens, spans, from + start, from + end);
    }

    /** The parts of a qualified name. */
    public List<String> names() {
        return topLevel().mapToObj(this::token).filter(Token::isName).map(Token::value).toList();
    }

    public Fragment withoutParentheses() {
        boolean enclosed = has(0, "(") && next(0) == size() && size() > 2;
        return enclosed ? slice(1, size() - 1).withoutParentheses() : this;
    }

    /** The original text from the first token to the last, with the comments between them. */
    public String text() {
        return sql.text().substring(offset(), endOffset());
    }

    /** The original text of tokens {@code [start, end)}, with the gaps on either side of them. */
    public String textBetween(int start, int end) {
        int first = start == 0 ? offset() : token(start - 1).end();
        int last = end < size() ? token(end).start() : endOffset();
        return sql.text().substring(first, last);
    }

    /** The prefix, then white space up to this fragment's own line and column. */
    public String paddedAfter(String prefix) {
        return prefix + sql.paddingTo(offset(), prefix);
    }

    public ValidationException error(String problem) {
        return sql.error(offset(), problem);
    }

    /** A syntax error at the given index, which may lie just past the fragment. */
    ValidationException expected(int index, String expectation) {
        String found = "the end";
        if (from + index < tokens.size()) {
            found = "\"" + slice(index, index + 1).text() + "\"";
        }
        return slice(index, index).error("expected " + expectation + ", but found " + found + ".");
    }

    private int offset() {
        if (from < tokens.size()) {
            return tokens.get(from).start();
        }
        return tokens.isEmpty() ? 0 : tokens.get(tokens.size() - 1).end();
    }

    private int endOffset() {
        return isEmpty() ? offset() : token(size() - 1).end();
    }

    @Override
    public String toString() {
        return text();
    }
}
