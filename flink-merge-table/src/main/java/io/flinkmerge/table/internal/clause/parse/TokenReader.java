package io.flinkmerge.table.internal.clause.parse;

import org.apache.flink.table.api.ValidationException;

/** Reads a fragment from left to right, a whole bracket at a time. */
final class TokenReader {

    private final Fragment fragment;
    private int index;

    TokenReader(Fragment fragment) {
        this.fragment = fragment;
    }

    boolean atEnd() {
        return index == fragment.size();
    }

    /** Whether the next token is one of the given keywords or symbols. */
    boolean at(String... texts) {
        return fragment.has(index, texts);
    }

    boolean atName() {
        return fragment.hasName(index);
    }

    /** Reads the keyword or symbol if it comes next. */
    boolean accept(String text) {
        boolean found = at(text);
        index += found ? 1 : 0;
        return found;
    }

    void acceptHint() {
        if (!atEnd() && fragment.token(index).kind() == Token.Kind.HINT) {
            index++;
        }
    }

    void expect(String text) {
        if (!accept(text)) {
            throw expected(text);
        }
    }

    void expectEnd(String expectation) {
        if (!atEnd()) {
            throw expected(expectation);
        }
    }

    String name(String expectation) {
        if (!atName()) {
            throw expected(expectation);
        }
        return fragment.token(index++).value();
    }

    /** Reads a name with its qualifiers, such as {@code catalog.db.table}. */
    Fragment path(String expectation) {
        int start = index;
        do {
            name(expectation);
        } while (accept("."));
        return since(start);
    }

    /** Reads a pair of parentheses and returns what is between them. */
    Fragment parenthesized(String expectation) {
        if (!at("(")) {
            throw expected(expectation);
        }
        int start = index;
        index = fragment.next(index);
        return fragment.slice(start + 1, index - 1);
    }

    /** Reads at least one token, up to one of the top-level stops or the end. */
    Fragment until(String expectation, String... stops) {
        int start = index;
        while (!atEnd() && !at(stops)) {
            index = fragment.next(index);
        }
        if (index == start) {
            throw expected(expectation);
        }
        return since(start);
    }

    int position() {
        return index;
    }

    Fragment since(int position) {
        return fragment.slice(position, index);
    }

    ValidationException expected(String expectation) {
        return fragment.expected(index, expectation);
    }
}
