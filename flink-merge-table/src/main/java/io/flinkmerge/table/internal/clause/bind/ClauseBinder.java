package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;
import io.flinkmerge.table.internal.clause.bind.BoundClause.Value;
import io.flinkmerge.table.internal.clause.bind.Scope.Reference;
import io.flinkmerge.table.internal.clause.parse.ClauseText;
import io.flinkmerge.table.internal.clause.parse.Fragment;
import io.flinkmerge.table.internal.clause.parse.Token;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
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

    private final ExpressionBinder binder;
    private final Scope statement;
    private final Map<String, Fragment> keySources;
    private final List<String> comparisonColumns;
    private final Star star;

    /**
     * @param keySources for each key column, the expression that an INSERT must give it
     * @param comparisonColumns the columns that a row takes from the event, and not from a clause
     */
    ClauseBinder(
            ExpressionBinder binder,
            Scope statement,
            Map<String, Fragment> keySources,
            List<String> comparisonColumns,
            Star star) {
        this.binder = binder;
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
                String problem =
                        "%s is unreachable, because clause %d has no condition and takes all its rows."
                                + " Give clause %2$d an AND, put it last, or remove one of them.";
                throw clause.text().error(problem.formatted(clause.label(), earlier.number()));
            } else if (clause.condition() == null) {
                unconditional.put(clause.match(), clause);
            }
        }
        return clauses.stream().map(this::bind).toList();
    }

    private BoundClause bind(ClauseText clause) {
        Scope scope = statement.of(clause);
        Fragment test = clause.condition();
        BoundExpression condition = test == null ? null : binder.condition(scope, test);
        Action action = clause.action();
        if (clause.hasStar() && clause.match() == Match.NOT_MATCHED_BY_SOURCE) {
            throw scope.error(
                    clause.text(),
                    "SET * copies the source's columns, but no source row matched. Name"
                            + " the columns and their values.");
        } else if (clause.hasStar() && star == Star.MERGES_SUPPLIED) {
            return new BoundClause(clause.match(), condition, action, List.of());
        }
        List<Value> values =
                clause.hasStar() ? copiedValues(scope, clause) : givenValues(scope, clause);
        if (action == Action.INSERT || action == Action.INSERT_ALL) {
            checkNothingRequiredIsOmitted(scope, clause, values);
            return new BoundClause(clause.match(), condition, Action.INSERT, values);
        }
        return new BoundClause(
                clause.match(), condition, clause.hasStar() ? Action.UPDATE : action, values);
    }

    private List<Value> copiedValues(Scope scope, ClauseText clause) {
        List<Value> values = new ArrayList<>();
        for (Map.Entry<String, String> pair : scope.sourcesByName().entrySet()) {
            String column = pair.getKey();
            if (keySources.containsKey(column)) {
                if (clause.action() == Action.INSERT_ALL && column.equals(pair.getValue())) {
                    checkKey(scope, clause.text(), column, List.of(new SourceColumn(column)));
                }
            } else if (!comparisonColumns.contains(column)) {
                BoundExpression copy = binder.copy(scope, clause.text(), pair.getValue(), column);
                LogicalType type = scope.target().typeOf(column);
                values.add(
                        new Value(
                                column,
                                List.of(),
                                type,
                                copy,
                                FieldMatching.BY_NAME,
                                star == Star.MERGES));
            }
        }
        boolean hasValueColumns = scope.target().columns().getFieldCount() > keySources.size();
        if (values.isEmpty() && hasValueColumns && comparisonColumns.isEmpty()) {
            throw scope.error(
                    clause.text(),
                    "* copies columns of the same name, and beside the key the source has none."
                            + " Name the columns, or rename them with AS inside USING (...).");
        }
        return values;
    }

    private List<Value> givenValues(Scope scope, ClauseText clause) {
        List<Destination> destinations = Destination.of(scope, clause);
        List<Value> values = new ArrayList<>();
        for (int i = 0; i < destinations.size(); i++) {
            Destination to = destinations.get(i);
            Fragment text = clause.values().get(i);
            if (!keySources.containsKey(to.column())) {
                BoundExpression value = binder.value(scope, text, to.name(), to.type());
                values.add(
                        new Value(
                                to.column(),
                                to.path(),
                                to.type(),
                                value,
                                FieldMatching.BY_POSITION,
                                false));
            } else if (clause.action() == Action.INSERT && to.path().isEmpty()) {
                checkKey(scope, text, to.column(), meaning(scope, text));
            } else {
                String problem =
                        "'%s' is a key or partition column, which cannot be updated. Leave it out; to"
                                + " move a row, DELETE it and INSERT it under its new key.";
                throw scope.error(clause.columns().get(i), problem.formatted(to.column()));
            }
        }
        for (Map.Entry<String, Fragment> key : keySources.entrySet()) {
            if (clause.action() == Action.INSERT
                    && destinations.stream().noneMatch(to -> to.column().equals(key.getKey()))) {
                throw scope.error(
                        clause.text(),
                        "the INSERT leaves out the key column '%s'. Add it, with the value %s."
                                .formatted(key.getKey(), key.getValue()));
            }
        }
        return values;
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
