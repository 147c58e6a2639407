package io.flinkmerge.table.internal.clause.parse;

import java.util.List;

/**
 * A MERGE statement cut into its parts. Names are not yet resolved.
 *
 * @param with the WITH and its queries before the word MERGE; empty if there is none
 */
public record StatementText(
        Fragment with, Relation target, Relation source, Fragment on, List<ClauseText> clauses) {

    /**
     * The target or the source.
     *
     * @param text what Flink is given: the target without its alias, the source with it
     * @param name the alias, or without one the parts of the table's name
     */
    public record Relation(Fragment text, List<String> name) {}
}
