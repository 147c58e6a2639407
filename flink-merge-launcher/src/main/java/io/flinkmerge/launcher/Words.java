package io.flinkmerge.launcher;

import io.flinkmerge.table.internal.clause.parse.Lexer;
import io.flinkmerge.table.internal.clause.parse.Token;

import java.util.List;
import java.util.stream.IntStream;

/** The tokens of some SQL, for finding keywords outside its strings and comments. */
record Words(List<Token> tokens) {

    static Words of(String sql) {
        return new Words(Lexer.tokenize(sql));
    }

    /** Whether the given keywords or symbols stand at the index, in any letter case. */
    boolean at(int index, String... words) {
        for (int i = 0; i < words.length; i++) {
            if (index + i >= tokens.size() || !tokens.get(index + i).is(words[i])) {
                return false;
            }
        }
        return true;
    }

    /** Where the words first stand; -1 if nowhere. */
    int indexOf(String... words) {
        return IntStream.range(0, tokens.size()).filter(i -> at(i, words)).findFirst().orElse(-1);
    }

    boolean startsWithAnyOf(String... words) {
        return !tokens.isEmpty() && tokens.get(0).isAnyOf(words);
    }
}
