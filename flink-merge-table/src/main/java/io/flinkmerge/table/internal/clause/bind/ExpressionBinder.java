package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.table.internal.clause.bind.Scope.Reference;
import io.flinkmerge.table.internal.clause.parse.Fragment;
import io.flinkmerge.table.internal.clause.parse.Token;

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
import java.util.function.Function;

/**
 * Has Flink's parser resolve expressions, with the functions that this parser knows. Each column
 * that an expression reads becomes one of its arguments.
 */
final class ExpressionBinder {

    private final Parser parser;

    ExpressionBinder(Parser parser) {
        this.parser = parser;
    }

    BoundExpression condition(Scope scope, Fragment text) {
        BoundExpression expression = resolve(scope, text, new BooleanType());
        if (!expression.type().is(LogicalTypeRoot.BOOLEAN)) {
            throw scope.error(
                    text,
                    "the condition %s is %s. Make it a BOOLEAN."
                            .formatted(text, expression.type().asSummaryString()));
        }
        return expression;
    }

    /** Resolves a value for the named column or field, which has the given type. */
    BoundExpression value(Scope scope, Fragment text, String name, LogicalType type) {
        return cast(scope, text, resolve(scope, text, type), name, type, FieldMatching.BY_POSITION);
    }

    /** As {@link #value}, for the source column that {@code *} copies. */
    BoundExpression copy(Scope scope, Fragment star, String from, String column) {
        LogicalType type = scope.target().typeOf(column);
        return cast(scope, star, scope.source().column(from), column, type, FieldMatching.BY_NAME);
    }

    /** As {@link #value}, for the expression that ON equates with a key column. */
    BoundExpression key(Scope scope, Fragment text, String column) {
        LogicalType type = scope.target().typeOf(column);
        BoundExpression value = resolve(scope, text, type);
        if (!AssignmentCasts.keepsIdentity(value.type(), type)) {
            throw mismatch(scope, text, value, column, type);
        }
        return cast(scope, text, value, column, type, FieldMatching.BY_POSITION);
    }

    /** Resolves an expression in its own type, or a bare NULL in the given one. */
    private BoundExpression resolve(Scope scope, Fragment text, LogicalType typeOfNull) {
        if (text.withoutParentheses().is("NULL") || text.is("DEFAULT")) {
            return new BoundExpression.Null(typeOfNull.copy(true));
        }
        refuseWhatOnlyAQueryCanDo(scope, text);
        Optional<Reference> column = scope.asColumn(text).filter(Reference::isQualified);
        if (column.isPresent()) {
            return column(scope, column.get());
        }
        Map<String, BoundExpression> arguments = new LinkedHashMap<>();
        String sql = withArguments(scope, text, arguments);
        BoundExpression asWritten;
        try {
            asWritten = parsed(sql, arguments, scope, text);
        } catch (ValidationException misplaced) {
            // Fails again, now with the user's lines and columns in Flink's message.
            asWritten = parsed(text.paddedAfter("") + sql, arguments, scope, text);
        }
        String timed = TimeFunctions.replace(sql, arguments);
        String checked = OverflowChecks.add(timed, part -> typeOf(part, arguments));
        return checked.equals(sql) ? asWritten : parsed(checked, arguments, scope, text);
    }

    private BoundExpression column(Scope scope, Reference reference) {
        String name = reference.column();
        String computed = reference.side().computed().get(name);
        return computed == null
                ? reference.side().column(name)
                : resolve(
                        scope.ofComputedColumn(),
                        Fragment.of("computed column '" + name + "'", computed),
                        new BooleanType());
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
    private String withArguments(
            Scope scope, Fragment text, Map<String, BoundExpression> arguments) {
        StringBuilder sql = new StringBuilder();
        Map<BoundExpression, String> names = new LinkedHashMap<>();
        int copied = 0;
        for (Reference reference : scope.references(text)) {
            BoundExpression input = column(scope, reference);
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

    /** Adds the cast that takes a value to the family of the given type, if it needs one. */
    private BoundExpression cast(
            Scope scope,
            Fragment text,
            BoundExpression value,
            String name,
            LogicalType to,
            FieldMatching fields) {
        LogicalType from = value.type();
        Fragment bare = text.withoutParentheses();
        boolean textLiteral = bare.size() == 1 && bare.token(0).kind() == Token.Kind.STRING;
        LogicalType widened =
                (textLiteral
                                ? AssignmentCasts.ofTextLiteral(from, to)
                                : AssignmentCasts.of(from, to, fields))
                        .orElseThrow(() -> mismatch(scope, text, value, name, to));
        if (widened.equals(from)) {
            return value;
        }
        String cast = "CAST((%s) AS %s)";
        String type = widened.copy(true).asSerializableString();
        return value instanceof BoundExpression.Sql sql
                ? parsed(cast.formatted(sql.sql(), type), sql.arguments(), scope, text)
                : parsed(cast.formatted("$0", type), Map.of("$0", value), scope, text);
    }

    private static ValidationException mismatch(
            Scope scope, Fragment text, BoundExpression value, String name, LogicalType type) {
        return scope.error(
                text,
                "column '%s' is %s, but its value is %s. Convert the value with CAST."
                        .formatted(name, type.asSummaryString(), value.type().asSummaryString()));
    }

    private BoundExpression parsed(
            String sql, Map<String, BoundExpression> arguments, Scope scope, Fragment text) {
        Function<Throwable, ValidationException> refusal =
                e -> FlinkErrors.inExpression(scope, text, e);
        try {
            return new BoundExpression.Sql(sql, parse(sql, arguments), arguments, refusal);
        } catch (ValidationException e) {
            throw refusal.apply(e);
        }
    }

    private Optional<LogicalType> typeOf(String sql, Map<String, BoundExpression> arguments) {
        try {
            return Optional.of(parse(sql, arguments).getOutputDataType().getLogicalType());
        } catch (ValidationException notAnExpression) {
            return Optional.empty();
        }
    }

    private ResolvedExpression parse(String sql, Map<String, BoundExpression> arguments) {
        RowType row =
                new RowType(
                        false,
                        arguments.entrySet().stream()
                                .map(e -> new RowField(e.getKey(), e.getValue().type()))
                                .toList());
        return parser.parseSqlExpression(sql, row, null);
    }
}
