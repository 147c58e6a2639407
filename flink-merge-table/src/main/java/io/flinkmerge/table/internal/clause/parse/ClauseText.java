package io.flinkmerge.table.internal.clause.parse;

import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;

import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * A WHEN clause cut into its parts. Names are not yet resolved.
 *
 * @param number the clause's place among all clauses, from 1
 * @param columns the columns that SET or INSERT names; empty for an INSERT without a list
 * @param values the values in the same order
 */
public record ClauseText(
        int number,
        Fragment text,
        Match match,
        @Nullable Fragment condition,
        Action action,
        List<Fragment> columns,
        List<Fragment> values) {

    /** How messages name the clause, such as "clause 2 (WHEN NOT MATCHED)". */
    public String label() {
        return match.describe(number);
    }

    public boolean hasStar() {
        return action == Action.UPDATE_ALL || action == Action.INSERT_ALL;
    }
}
