package io.flinkmerge.table.internal.clause;

import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;
import io.flinkmerge.table.internal.clause.BoundClause.Value;
import io.flinkmerge.table.internal.clause.Scope.Reference;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/** Resolves WHEN clauses against a source and a target, and refuses those that cannot work. */
final class ClauseBinder {

    /** What {@code *} does. */
    enum Star {
        /** Sets the columns that both sides have, NULLs too. */
        COPIES,
        /** Merges the columns that both sides have, by their strategies. */
        MERGES,
        /** Merges the columns that the event supplies, which only the fold knows. */
        MERGES_SUPPLIED
    }

    private final FormulaResolver resolver;
    private final Scope statement;
    private final Map<String, Fragment> keySources;
    private final List<String> comparisonColumns;
    private final Star star;

    /**
     * @param keySources for each key column, the expression that an INSERT must give it
     * @param comparisonColumns the columns that a row takes from every event that it accepts
     */
    ClauseBinder(
            FormulaResolver resolver,
            Scope statement,
            Map<String, Fragment> keySources,
            List<String> comparisonColumns,
            Star star) {
        this.resolver = resolver;
        this.statement = statement;
        this.keySources = keySources;
        this.comparisonColumns = comparisonColumns;
        this.star = star;
    }

    List<BoundClause> bind(List<ClauseText> clauses) {
        Map<Match, ClauseText> unconditional = new EnumMap<>(Match.class);
        for (ClauseText clause : clauses) {
            ClauseText earlier = unconditional.get(clause.match());
            if (earlier != null) {
                throw clause.text()
                        .error(
                                ("%s is unreachable, because clause %d has no condition"
                                                + " and takes all its rows. Give clause %2$d an AND, put"
                                                + " it last, or remove one of them.")
                                        .formatted(clause.label(), earlier.number()));
            } else if (clause.condition() == null) {
                unconditional.put(clause.match(), clause);
            }
        }
        return clauses.stream().map(this::bind).toList();
    }

    private BoundClause bind(ClauseText clause) {
        Scope scope = statement.of(clause);
        Fragment test = clause.condition();
        Formula condition = test == null ? null : resolver.condition(scope, test);
        Action action = clause.action();
        boolean isStar = action == Action.UPDATE_ALL || action == Action.INSERT_ALL;
        if (isStar && clause.match() == Match.NOT_MATCHED_BY_SOURCE) {
            throw scope.error(
                    clause.text(),
                    "SET * copies the source's columns, but no source row matched. Name"
                            + " the columns and their values.");
        } else if (isStar && star == Star.MERGES_SUPPLIED) {
            return new BoundClause(clause.match(), condition, action, List.of());
        }
        List<Value> values = isStar ? sameNamedValues(scope, clause) : givenValues(scope, clause);
        if (action == Action.INSERT || action == Action.INSERT_ALL) {
            checkNothingRequiredIsOmitted(scope, clause, values);
            return new BoundClause(clause.match(), condition, Action.INSERT, values);
        }
        return new BoundClause(clause.match(), condition, isStar ? Action.UPDATE : action, values);
    }

    private List<Value> sameNamedValues(Scope scope, ClauseText clause) {
        List<Value> values = new ArrayList<>();
        for (String column : scope.target().columns().getFieldNames()) {
            if (!scope.source().has(column) || comparisonColumns.contains(column)) {
                continue;
            }
            if (!keySources.containsKey(column)) {
                Formula formula = resolver.sameNamed(scope, clause.text(), column);
                LogicalType type = scope.target().typeOf(column);
                values.add(new Value(column, type, formula, star == Star.MERGES));
            } else if (clause.action() == Action.INSERT_ALL) {
                checkKey(scope, clause.text(), column, List.of(new SourceColumn(column)));
            }
        }
        boolean hasValueColumns = scope.target().columns().getFieldCount() > keySources.size();
        if (values.isEmpty() && hasValueColumns && comparisonColumns.isEmpty()) {
            throw scope.error(
                    clause.text(),
                    "* copies columns of the same name, and beside the key the source"
                            + " has none. Name the columns, or rename them with AS inside USING"
                            + " (...).");
        }
        return values;
    }

    private List<Value> givenValues(Scope scope, ClauseText clause) {
        List<String> columns = columnsOf(scope, clause);
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < columns.size(); i++) {
            String column = columns.get(i);
            Fragment text = clause.values().get(i);
            if (!keySources.containsKey(column)) {
                Formula formula = resolver.value(scope, text, column);
                values.add(new Value(column, scope.target().typeOf(column), formula, false));
            } else if (clause.action() == Action.INSERT) {
                checkKey(scope, text, column, meaning(scope, text));
            } else {
                throw scope.error(
                        clause.columns().get(i),
                        ("'%s' is a key or partition column, which cannot be updated."
                                        + " Leave it out; to move a row, DELETE it and INSERT it under its"
                                        + " new key.")
                                .formatted(column));
            }
        }
        if (clause.action() == Action.INSERT) {
            keySources.forEach(
                    (column, source) -> {
                        if (!columns.contains(column)) {
                            throw scope.error(
                                    clause.text(),
                                    ("the INSERT leaves out the key column '%s'. Add it,"
                                                    + " with the value %s.")
                                            .formatted(column, source));
                        }
                    });
        }
        return values;
    }

    private static List<String> columnsOf(Scope scope, ClauseText clause) {
        Side target = scope.target();
        if (clause.columns().isEmpty()) {
            List<String> all = target.columns().getFieldNames();
            if (clause.values().size() > all.size()) {
                throw scope.error(
                        clause.values().get(all.size()),
                        "there are more values than the target's columns "
                                + all
                                + ". Remove the rest.");
            }
            return all.subList(0, clause.values().size());
        }
        Set<String> columns = new LinkedHashSet<>();
        for (Fragment text : clause.columns()) {
            List<String> path = text.names();
            int qualifiers = target.qualifierLength(path);
            if (path.size() > qualifiers + 1) {
                throw scope.error(
                        text,
                        text
                                + " is not a whole column of the target. Name the column"
                                + " alone; for a nested field, give the whole ROW.");
            }
            String column = path.get(qualifiers);
            scope.checkExists(text, target, column);
            if (!columns.add(column)) {
                throw scope.error(text, "column '" + column + "' is given twice. Remove one.");
            }
        }
        return List.copyOf(columns);
    }

    private void checkKey(Scope scope, Fragment where, String column, List<Object> given) {
        Fragment source = requireNonNull(keySources.get(column));
        if (!given.equals(meaning(statement, source))) {
            throw scope.error(
                    where,
                    ("the INSERT must give the key column '%s' the value that rows are"
                                    + " matched by. Insert %s, or compute the key once inside USING (...).")
                            .formatted(column, source));
        }
    }

    private record SourceColumn(String name) {}

    /**
     * An expression without its spelling: qualifiers, quotes, comments and the case of keywords.
     */
    private static List<Object> meaning(Scope scope, Fragment expression) {
        Fragment text = expression.withoutParentheses();
        Map<Integer, Reference> references = new HashMap<>();
        scope.references(text).forEach(reference -> references.put(reference.start(), reference));
        List<Object> parts = new ArrayList<>();
        int index = 0;
        while (index < text.size()) {
            Reference reference = references.get(index);
            Token token = text.token(index);
            if (reference != null) {
                parts.add(new SourceColumn(reference.column()));
            } else {
                boolean anyCase = token.kind() == Token.Kind.WORD;
                parts.add(anyCase ? token.value().toUpperCase(Locale.ROOT) : token.value());
            }
            index = reference == null ? index + 1 : reference.end();
        }
        return parts;
    }

    private void checkNothingRequiredIsOmitted(Scope scope, ClauseText clause, List<Value> values) {
        Set<String> given = new HashSet<>(keySources.keySet());
        values.forEach(value -> given.add(value.column()));
        given.addAll(comparisonColumns);
        for (RowType.RowField column : scope.target().columns().getFields()) {
            if (!column.getType().isNullable() && !given.contains(column.getName())) {
                throw scope.error(
                        clause.text(),
                        "the INSERT leaves out column '%s', which is NOT NULL. Give it a value."
                                .formatted(column.getName()));
            }
        }
    }
}
