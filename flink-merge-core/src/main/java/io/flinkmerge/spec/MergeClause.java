package io.flinkmerge.spec;

import org.apache.flink.annotation.Internal;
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

    /** Which events and rows a clause is for. */
    @Internal
    public enum Match {
        MATCHED,
        NOT_MATCHED,
        NOT_MATCHED_BY_SOURCE
    }

    /** What a clause does. The first two take the event's supplied columns, through strategies. */
    @Internal
    public enum Action {
        UPDATE_ALL,
        INSERT_ALL,
        UPDATE,
        INSERT,
        DELETE,
        DO_NOTHING
    }

    /**
     * The value for one column.
     *
     * @param throughStrategy whether the value is merged like an event's, instead of being set
     */
    @Internal
    public record Assignment(String column, ClauseExpression value, boolean throughStrategy)
            implements Serializable {}

    /** All that a clause consists of. */
    @Internal
    public record Definition(
            Match match,
            @Nullable ClauseExpression condition,
            Action action,
            List<Assignment> assignments)
            implements Serializable {

        /** Names the clause in messages, given its place in the list. */
        public String describe(int index) {
            return String.format("clause %d (WHEN %s)", index + 1, match.name().replace('_', ' '));
        }
    }

    private final Definition definition;

    private MergeClause(Definition definition) {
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

    @Internal
    public static MergeClause of(Definition definition) {
        return new MergeClause(definition);
    }

    @Internal
    public Definition definition() {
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
            return of(new Definition(match, condition, action, List.copyOf(assignments)));
        }
    }
}
