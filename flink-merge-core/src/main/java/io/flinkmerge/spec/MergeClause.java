package io.flinkmerge.spec;

import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Assignment;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;
import io.flinkmerge.internal.spec.ClauseExpression;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.util.Preconditions;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One {@code WHEN ... THEN ...} clause of a MERGE. For each event the first clause whose condition
 * is true acts, and only it. An event that no clause acts on changes nothing.
 *
 * <pre>{@code
 * MergeClause.whenMatched().and((s, t) -> "D".equals(s.getField("op"))).thenDelete()
 * }</pre>
 */
@PublicEvolving
public final class MergeClause implements Serializable {

    private static final long serialVersionUID = 1L;

    private final ClauseDefinition definition;

    private MergeClause(ClauseDefinition definition) {
        this.definition = definition;
    }

    /** Starts a clause for an event whose key has a row. */
    public static When whenMatched() {
        return new When(Match.MATCHED, null);
    }

    /** Starts a clause for an event whose key has no row. */
    public static When whenNotMatched() {
        return new When(Match.NOT_MATCHED, null);
    }

    /** Starts a clause for an initial row that no event matches. It needs batch mode. */
    public static When whenNotMatchedBySource() {
        return new When(Match.NOT_MATCHED_BY_SOURCE, null);
    }

    ClauseDefinition definition() {
        return definition;
    }

    /** A clause that still lacks its action. */
    @PublicEvolving
    public static final class When {

        private final Match match;
        private final @Nullable ClauseExpression condition;

        private When(Match match, @Nullable ClauseExpression condition) {
            this.match = match;
            this.condition = condition;
        }

        /** Sets the clause's one condition. */
        public When and(RowExpression<Boolean> test) {
            Preconditions.checkState(condition == null, "The clause has a condition already.");
            return new When(match, new LambdaExpression(test, null));
        }

        /**
         * {@code UPDATE SET *}: merges the columns that the event supplies, by their strategies.
         */
        public MergeClause thenUpdateAll() {
            return then(Action.UPDATE_ALL, Map.of());
        }

        /** Sets columns by name, bypassing their strategies. Each value sees the old row. */
        public MergeClause thenUpdate(Map<String, RowExpression<?>> values) {
            return then(Action.UPDATE, values);
        }

        /** {@code INSERT *}: makes a row of the columns that the event supplies. */
        public MergeClause thenInsertAll() {
            return then(Action.INSERT_ALL, Map.of());
        }

        /** Makes a row of the event's key and comparison values and these; the rest is NULL. */
        public MergeClause thenInsert(Map<String, RowExpression<?>> values) {
            return then(Action.INSERT, values);
        }

        /** Deletes the row. */
        public MergeClause thenDelete() {
            return then(Action.DELETE, Map.of());
        }

        /** Leaves the row alone, and keeps later clauses from acting. */
        public MergeClause thenDoNothing() {
            return then(Action.DO_NOTHING, Map.of());
        }

        private MergeClause then(Action action, Map<String, RowExpression<?>> values) {
            List<Assignment> assignments = new ArrayList<>();
            new TreeMap<>(values)
                    .forEach(
                            (column, value) ->
                                    assignments.add(
                                            new Assignment(
                                                    column,
                                                    new LambdaExpression(value, column),
                                                    false)));
            return new MergeClause(
                    new ClauseDefinition(match, condition, action, List.copyOf(assignments)));
        }
    }
}
