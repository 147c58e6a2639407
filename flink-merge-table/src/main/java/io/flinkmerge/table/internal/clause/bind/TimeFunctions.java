package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.table.internal.clause.parse.Fragment;
import io.flinkmerge.table.internal.clause.parse.Token;

import java.util.Locale;
import java.util.Map;

/**
 * Turns the functions that read the clock into arguments. Flink's evaluator leaves out the code
 * that sets their value for each record, so they would give NULL.
 */
final class TimeFunctions {

    private static final String STATEMENT_TIME = "$statement_time";
    private static final String ROW_TIME = "$row_time";

    private static final Map<String, String> KEYWORDS =
            Map.of(
                    "CURRENT_TIMESTAMP", STATEMENT_TIME,
                    "LOCALTIMESTAMP", statementTimeAs("TIMESTAMP(3)"),
                    "CURRENT_DATE", statementTimeAs("DATE"),
                    "CURRENT_TIME", statementTimeAs("TIME(0)"),
                    "LOCALTIME", statementTimeAs("TIME(0)"));

    private static final Map<String, String> CALLS =
            Map.of("NOW", STATEMENT_TIME, "CURRENT_ROW_TIMESTAMP", ROW_TIME, "PROCTIME", ROW_TIME);

    private TimeFunctions() {}

    /** Returns the expression without those functions, and adds the arguments that it now needs. */
    static String replace(String sql, Map<String, BoundExpression> arguments) {
        Fragment text = Fragment.of("expression", sql);
        StringBuilder replaced = new StringBuilder();
        int copied = 0;
        for (int i = 0; i < text.size(); i++) {
            Token token = text.token(i);
            boolean called = token.isName() && text.has(i + 1, "(") && !text.has(i - 1, ".");
            if (!called && token.kind() != Token.Kind.WORD) {
                continue;
            }
            String name = token.value().toUpperCase(Locale.ROOT);
            String value =
                    called && text.has(i + 2, ")") && CALLS.containsKey(name)
                            ? CALLS.get(name)
                            : KEYWORDS.get(name);
            if (value != null) {
                replaced.append(text.textBetween(copied, i)).append("(" + value + ")");
                copied = called ? text.next(i + 1) : i + 1;
                if (value.equals(ROW_TIME)) {
                    arguments.put(ROW_TIME, BoundExpression.Time.ROW);
                } else {
                    arguments.put(STATEMENT_TIME, BoundExpression.Time.STATEMENT);
                }
            }
        }
        return replaced.append(text.textBetween(copied, text.size())).toString();
    }

    private static String statementTimeAs(String type) {
        return "CAST(" + STATEMENT_TIME + " AS " + type + ")";
    }
}
