package io.flinkmerge.internal.spec;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.util.List;

/** A MERGE clause, whether it came from SQL text or from lambdas. */
public record ClauseDefinition(
        Match match,
        @Nullable ClauseExpression condition,
        Action action,
        List<Assignment> assignments)
        implements Serializable {

    /** Which events and rows a clause is for. */
    public enum Match {
        MATCHED,
        NOT_MATCHED,
        NOT_MATCHED_BY_SOURCE;

        /** Names a clause in messages, such as "clause 2 (WHEN NOT MATCHED)". */
        public String describe(int number) {
            return "clause " + number + " (WHEN " + name().replace('_', ' ') + ")";
        }
    }

    /** What a clause does. The first two take the event's supplied columns, through strategies. */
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
    public record Assignment(String column, ClauseExpression value, boolean throughStrategy)
            implements Serializable {}

    /** Names the clause in messages, given its place in the list. */
    public String describe(int index) {
        return match.describe(index + 1);
    }
}
