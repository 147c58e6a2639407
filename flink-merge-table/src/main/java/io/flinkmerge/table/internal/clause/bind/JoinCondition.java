package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.table.internal.clause.bind.Scope.Reference;
import io.flinkmerge.table.internal.clause.parse.Fragment;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * An ON condition, taken apart.
 *
 * @param keySources for each key column, in the key's order, the source expression that it equals
 * @param residual the other conditions, all of which must hold
 */
record JoinCondition(Map<String, Fragment> keySources, List<Fragment> residual) {

    /** With one of these at its top level, an equals sign does not compare the two halves. */
    private static final String[] LOOSER_THAN_EQUALS = {
        "=", "<", ">", "<=", ">=", "<>", "!=", "NOT", "IS", "IN", "BETWEEN", "LIKE", "SIMILAR", "OR"
    };

    static JoinCondition of(Fragment on, Scope scope, List<String> key) {
        Map<String, Fragment> found = new HashMap<>();
        List<Fragment> residual = new ArrayList<>();
        for (Fragment conjunct : conjuncts(on)) {
            Optional<Map.Entry<String, Fragment>> equality =
                    asEquality(conjunct, scope).filter(e -> key.contains(e.getKey()));
            if (equality.isEmpty()
                    || found.putIfAbsent(equality.get().getKey(), equality.get().getValue())
                            != null) {
                residual.add(conjunct);
            }
        }
        Map<String, Fragment> keySources = new LinkedHashMap<>();
        for (String column : key) {
            Fragment source = found.get(column);
            if (source == null) {
                throw on.error(
                        ("ON must equate every key column of the target %s with an"
                                        + " expression over the source, and it does not for '%s'. Add AND"
                                        + " %s = <expression>, outside any OR. To match by other columns,"
                                        + " join the target inside USING (...) and select its key.")
                                .formatted(key, column, scope.target().qualify(column)));
            }
            keySources.put(column, source);
        }
        return new JoinCondition(keySources, residual);
    }

    private static List<Fragment> conjuncts(Fragment condition) {
        Fragment text = condition.withoutParentheses();
        if (text.topLevel().anyMatch(index -> text.has(index, "OR"))) {
            return List.of(text);
        }
        List<Fragment> conjuncts = new ArrayList<>();
        int start = 0;
        boolean inBetween = false;
        for (int index : text.topLevel().toArray()) {
            if (text.has(index, "AND") && !inBetween) {
                conjuncts.addAll(conjuncts(text.slice(start, index)));
                start = index + 1;
            } else if (text.has(index, "AND", "BETWEEN")) {
                inBetween = text.has(index, "BETWEEN");
            }
        }
        conjuncts.addAll(start == 0 ? List.of(text) : conjuncts(text.slice(start, text.size())));
        return conjuncts;
    }

    /** The target column and the source expression of {@code t.column = expression}. */
    private static Optional<Map.Entry<String, Fragment>> asEquality(Fragment text, Scope scope) {
        int[] operators = text.topLevel().filter(i -> text.has(i, LOOSER_THAN_EQUALS)).toArray();
        if (operators.length == 0) {
            return Optional.empty();
        }
        int at = operators[0];
        boolean equals = operators.length == 1 && text.has(at, "=");
        // A key is never NULL, so this says the same as an equals sign.
        boolean notDistinct =
                operators.length == 2
                        && text.has(at, "IS")
                        && text.has(at + 1, "NOT")
                        && text.has(at + 2, "DISTINCT");
        if (!equals && !notDistinct) {
            return Optional.empty();
        }
        Fragment left = text.slice(0, at);
        Fragment right = text.slice(at + (equals ? 1 : 4), text.size());
        return equate(left, right, scope).or(() -> equate(right, left, scope));
    }

    private static Optional<Map.Entry<String, Fragment>> equate(
            Fragment column, Fragment expression, Scope scope) {
        Predicate<Reference> ofTarget = reference -> reference.side().role() == Side.Role.TARGET;
        return scope.asColumn(column)
                .filter(ofTarget)
                .filter(unused -> scope.references(expression).stream().noneMatch(ofTarget))
                .map(reference -> Map.entry(reference.column(), expression));
    }
}
