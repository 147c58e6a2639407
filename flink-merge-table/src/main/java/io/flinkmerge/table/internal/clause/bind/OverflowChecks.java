package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.table.internal.clause.parse.Fragment;
import io.flinkmerge.table.internal.clause.parse.Token;

import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

import static java.util.stream.Collectors.joining;

/**
 * Makes arithmetic fail where Flink's would go wrong silently: its integers wrap, and its decimals
 * become NULL beyond 38 digits.
 *
 * <p>{@code a + b} becomes {@code CASE WHEN <it overflows> THEN <fail> ELSE a + b END}, so that
 * types, NULLs and the branches not taken behave as before.
 */
public final class OverflowChecks {

    /** SQL cannot throw, but it can fail to read this text as a number. */
    private static final String NOT_A_NUMBER = "flink-merge: overflow";

    /** Words that may stand before an operand without being part of it. */
    private static final String[] KEYWORDS = {
        "AND",
        "OR",
        "NOT",
        "IS",
        "IN",
        "BETWEEN",
        "SYMMETRIC",
        "ASYMMETRIC",
        "LIKE",
        "WHEN",
        "THEN",
        "ELSE",
        "AS",
        "FROM",
        "FOR",
        "PLACING",
        "KEY",
        "VALUE",
        "DEFAULT"
    };

    private static final String[] SUM = {"+", "-"};
    private static final String[] PRODUCT = {"*", "/", "%", "||"};

    private final Fragment text;
    private final Function<String, Optional<LogicalType>> types;
    private int index;

    private OverflowChecks(Fragment text, Function<String, Optional<LogicalType>> types) {
        this.text = text;
        this.types = types;
    }

    /**
     * Adds the checks to a valid expression.
     *
     * @param types gives the type of a part of it, or nothing if that part is no expression
     */
    public static String add(String sql, Function<String, Optional<LogicalType>> types) {
        return new OverflowChecks(Fragment.of("expression", sql), types).readAll();
    }

    public static boolean isOverflow(Throwable thrown) {
        return String.valueOf(thrown.getMessage()).contains(NOT_A_NUMBER);
    }

    /** The largest value of an integer type. */
    public static long largest(LogicalType integerType) {
        return switch (integerType.getTypeRoot()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
    }

    private String readAll() {
        StringBuilder sql = new StringBuilder();
        while (index < text.size()) {
            sql.append(text.textBetween(index, index));
            // A word after a string is the unit of an interval, whatever columns there are.
            boolean afterString = index > 0 && text.token(index - 1).kind() == Token.Kind.STRING;
            boolean isUnit = afterString && text.hasName(index);
            sql.append(startsOperand(index) && !isUnit ? readSum() : readTerm());
        }
        return sql.toString();
    }

    private boolean startsOperand(int start) {
        int at = start;
        while (text.has(at, SUM)) {
            at++;
        }
        return at < text.size()
                && !text.has(at, KEYWORDS)
                && (text.has(at, "(") || text.token(at).kind() != Token.Kind.SYMBOL);
    }

    private String readSum() {
        return readChain(SUM, () -> readChain(PRODUCT, this::readOperand));
    }

    /** Reads operands joined by operators of one precedence, and checks each run of one type. */
    private String readChain(String[] operators, Supplier<String> operands) {
        int start = index;
        String sql = operands.get();
        List<Fragment> run = new ArrayList<>(List.of(text.slice(start, index)));
        Optional<LogicalType> runType = Optional.empty();
        while (text.has(index, operators) && startsOperand(index + 1)) {
            int operator = index++;
            String operand = operands.get();
            Optional<LogicalType> type =
                    types.apply(text.slice(start, index).text())
                            .filter(result -> canOverflow(result, text.token(operator)))
                            .map(result -> result.copy(true));
            if (!type.equals(runType) || type.isEmpty()) {
                sql = guard(sql, run, runType);
                run = new ArrayList<>(List.of(text.slice(start, operator)));
                runType = type;
            }
            run.add(text.slice(operator, index));
            sql += text.textBetween(operator, operator + 1) + operand;
        }
        return guard(sql, run, runType);
    }

    private String readOperand() {
        StringBuilder sql = new StringBuilder();
        while (text.has(index, SUM)) {
            sql.append(readTerm()).append(text.textBetween(index, index));
        }
        sql.append(readTerm());
        while (text.has(index, "(", "[", ".") || text.has(index - 1, ".")) {
            sql.append(text.textBetween(index, index)).append(readTerm());
        }
        return sql.toString();
    }

    /** Reads one token, or a bracket with its content. */
    private String readTerm() {
        int start = index;
        index = text.next(start);
        if (index - start <= 2) {
            return text.slice(start, index).text();
        }
        return text.slice(start, start + 1).text()
                + text.textBetween(start + 1, start + 1)
                + new OverflowChecks(text.slice(start + 1, index - 1), types).readAll()
                + text.textBetween(index - 1, index - 1)
                + text.slice(index - 1, index).text();
    }

    private static boolean canOverflow(LogicalType result, Token operator) {
        if (result instanceof DecimalType decimal) {
            return decimal.getPrecision() == DecimalType.MAX_PRECISION;
        }
        return result.is(LogicalTypeFamily.INTEGER_NUMERIC) && operator.isAnyOf("+", "-", "*");
    }

    /** The run is its first operand, then each operator together with its right operand. */
    private static String guard(String sql, List<Fragment> run, Optional<LogicalType> type) {
        if (type.isEmpty()) {
            return sql;
        }
        String overflows =
                type.get() instanceof DecimalType
                        ? decimalOverflows(run)
                        : integerOverflows(run, largest(type.get()));
        return "(CASE WHEN %s THEN CAST(CAST('%s' AS INT) AS %s) ELSE %s END)"
                .formatted(overflows, NOT_A_NUMBER, type.get().asSerializableString(), sql);
    }

    private static String decimalOverflows(List<Fragment> run) {
        StringBuilder sql = new StringBuilder();
        sql.append("((%s) %s) IS NULL".formatted(run.get(0), tail(run)));
        sql.append(" AND (%s) IS NOT NULL".formatted(run.get(0)));
        for (Fragment step : run.subList(1, run.size())) {
            sql.append(" AND (%s) IS NOT NULL".formatted(step.slice(1, step.size())));
        }
        return sql.toString();
    }

    /** Doubles are quick and settle nearly every case; decimals decide near the limit. */
    private static String integerOverflows(List<Fragment> run, long largest) {
        return ("ABS(CAST(%1$s AS DOUBLE) %2$s) > %3$s AND (CAST(%1$s AS DECIMAL(19, 0)) %2$s"
                        + " BETWEEN %4$s AND %5$s) IS NOT TRUE")
                .formatted(run.get(0), tail(run), largest - largest / 100, -largest - 1, largest);
    }

    private static String tail(List<Fragment> run) {
        return run.stream().skip(1).map(Fragment::text).collect(joining(" "));
    }
}
