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
        NOT_MATCHED_BY_SOURCE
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
        return String.format("clause %d (WHEN %s)", index + 1, match.name().replace('_', ' '));
    }
}
