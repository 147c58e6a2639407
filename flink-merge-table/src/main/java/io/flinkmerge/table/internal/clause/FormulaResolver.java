package io.flinkmerge.table.internal.clause;

import io.flinkmerge.table.internal.clause.Scope.Reference;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.expressions.ResolvedExpression;
import org.apache.flink.table.types.logical.BooleanType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.RowType.RowField;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Has Flink's parser resolve expressions, with the functions that this parser knows. Each column
 * that an expression reads becomes one of its arguments.
 */
final class FormulaResolver {

    private final Parser parser;

    FormulaResolver(Parser parser) {
        this.parser = parser;
    }

    Formula condition(Scope scope, Fragment text) {
        Formula formula = resolve(scope, text, new BooleanType());
        if (!formula.type().is(LogicalTypeRoot.BOOLEAN)) {
            throw scope.error(
                    text,
                    "the condition %s is %s. Make it a BOOLEAN."
                            .formatted(text, formula.type().asSummaryString()));
        }
        return formula;
    }

    /** Resolves a value for a column, in a type that {@link ValueFit} can take to the column's. */
    Formula value(Scope scope, Fragment text, String column) {
        LogicalType type = scope.target().typeOf(column);
        return stage(scope, text, resolve(scope, text, type), column);
    }

    /** As {@link #value}, for the source column that {@code *} copies. */
    Formula sameNamed(Scope scope, Fragment star, String column) {
        return stage(scope, star, new Formula.Copy(scope.source().input(column)), column);
    }

    /** As {@link #value}, for the expression that ON equates with a key column. */
    Formula key(Scope scope, Fragment text, String column) {
        LogicalType type = scope.target().typeOf(column);
        Formula formula = resolve(scope, text, type);
        if (!StagedTypes.keepsIdentity(formula.type(), type)) {
            throw mismatch(scope, text, formula, column);
        }
        return stage(scope, text, formula, column);
    }

    /** Resolves an expression in its own type, or a bare NULL in the given one. */
    private Formula resolve(Scope scope, Fragment text, LogicalType typeOfNull) {
        if (text.withoutParentheses().is("NULL") || text.is("DEFAULT")) {
            return new Formula.Null(typeOfNull.copy(true));
        }
        refuseWhatOnlyAQueryCanDo(scope, text);
        Optional<Reference> column = scope.asColumn(text).filter(Reference::isQualified);
        if (column.isPresent()) {
            return new Formula.Copy(column.get().side().input(column.get().column()));
        }
        Map<String, Input> arguments = new LinkedHashMap<>();
        String sql = withArguments(scope, text, arguments);
        Formula asWritten;
        try {
            asWritten = computed(sql, arguments, scope, text);
        } catch (ValidationException misplaced) {
            // Fails again, now with the user's lines and columns in Flink's message.
            asWritten = computed(text.paddedAfter("") + sql, arguments, scope, text);
        }
        String timed = TimeFunctions.replace(sql, arguments);
        String checked = OverflowChecks.add(timed, part -> typeOf(part, arguments));
        return checked.equals(sql) ? asWritten : computed(checked, arguments, scope, text);
    }

    /** Flink's evaluator would take these, and give wrong answers. */
    private static void refuseWhatOnlyAQueryCanDo(Scope scope, Fragment text) {
        for (int i = 0; i < text.size(); i++) {
            if (text.has(i, "CURRENT_DATABASE") && text.has(i + 1, "(")) {
                throw scope.error(
                        text.slice(i, i),
                        "CURRENT_DATABASE() is known only to a query. Select it as a column of"
                                + " the source.");
            }
            if (text.has(i, "SELECT") || (text.has(i - 1, "(") && text.has(i, "VALUES", "TABLE"))) {
                throw scope.error(
                        text.slice(i, i),
                        "there is a subquery, and only USING may hold one. Join it to the source"
                                + " inside USING (SELECT ...), and read the result as a column.");
            }
        }
    }

    /**
     * Replaces each qualified column by an argument of the same length, so that the positions in
     * Flink's errors stay true. An unqualified one keeps its name, and Flink decides whether the
     * word means the column.
     */
    private static String withArguments(Scope scope, Fragment text, Map<String, Input> arguments) {
        StringBuilder sql = new StringBuilder();
        Map<Input, String> names = new LinkedHashMap<>();
        int copied = 0;
        for (Reference reference : scope.references(text)) {
            Input input = reference.side().input(reference.column());
            if (!reference.isQualified()) {
                arguments.put(reference.column(), input);
                continue;
            }
            String name = names.computeIfAbsent(input, unused -> "$" + names.size());
            arguments.put(name, input);
            int length = text.slice(reference.start(), reference.end()).text().length();
            sql.append(text.textBetween(copied, reference.start()));
            // A quoted name needs no blank after a keyword, but the argument does.
            boolean quoted = text.token(reference.start()).kind() == Token.Kind.NAME;
            sql.append(String.format("%-" + length + "s", quoted ? " " + name : name));
            copied = reference.end();
        }
        return sql.append(text.textBetween(copied, text.size())).toString();
    }

    /** Adds the cast that takes a value to the family of its column's type, if it needs one. */
    private Formula stage(Scope scope, Fragment text, Formula formula, String column) {
        LogicalType from = formula.type();
        LogicalType to = scope.target().typeOf(column);
        Fragment bare = text.withoutParentheses();
        boolean textLiteral = bare.size() == 1 && bare.token(0).kind() == Token.Kind.STRING;
        Optional<LogicalType> staged =
                textLiteral ? StagedTypes.ofTextLiteral(from, to) : StagedTypes.of(from, to);
        if (staged.isEmpty()) {
            throw mismatch(scope, text, formula, column);
        } else if (staged.get().equals(from)) {
            return formula;
        }
        String cast = "CAST((%s) AS %s)";
        String type = staged.get().copy(true).asSerializableString();
        if (formula instanceof Formula.Computed value) {
            return computed(cast.formatted(value.sql(), type), value.arguments(), scope, text);
        }
        Input copied = ((Formula.Copy) formula).column();
        return computed(cast.formatted("$0", type), Map.of("$0", copied), scope, text);
    }

    private static ValidationException mismatch(
            Scope scope, Fragment text, Formula value, String column) {
        return scope.error(
                text,
                "column '%s' is %s, but its value is %s. Convert the value with CAST."
                        .formatted(
                                column,
                                scope.target().typeOf(column).asSummaryString(),
                                value.type().asSummaryString()));
    }

    private Formula computed(String sql, Map<String, Input> arguments, Scope scope, Fragment text) {
        try {
            return new Formula.Computed(sql, parse(sql, arguments), arguments, scope, text);
        } catch (ValidationException e) {
            throw FlinkErrors.inExpression(scope, text, e);
        }
    }

    private Optional<LogicalType> typeOf(String sql, Map<String, Input> arguments) {
        try {
            return Optional.of(parse(sql, arguments).getOutputDataType().getLogicalType());
        } catch (ValidationException notAnExpression) {
            return Optional.empty();
        }
    }

    private ResolvedExpression parse(String sql, Map<String, Input> arguments) {
        RowType row =
                new RowType(
                        false,
                        arguments.entrySet().stream()
                                .map(e -> new RowField(e.getKey(), e.getValue().type()))
                                .toList());
        return parser.parseSqlExpression(sql, row, null);
    }
}
