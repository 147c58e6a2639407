package io.flinkmerge.internal.spec;

import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Assignment;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;
import io.flinkmerge.internal.spec.Column.Role;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The rules for MERGE clauses, whether they came from SQL text or from lambdas. */
final class ClauseRules {

    private ClauseRules() {}

    static void check(Settings settings, List<Column> columns) {
        if (settings.clauses.isEmpty()) {
            return;
        }
        if (settings.deleteColumn != null) {
            throw new ValidationException(
                    String.format(
                            "MERGE clauses ('%s') do not work with '%s'. Remove it, and let a clause say when to DELETE.",
                            Settings.WHEN, Settings.DELETE_COLUMN));
        }
        Set<Match> exhausted = EnumSet.noneOf(Match.class);
        for (int i = 0; i < settings.clauses.size(); i++) {
            ClauseDefinition clause = settings.clauses.get(i);
            String name = clause.describe(i);
            if (exhausted.contains(clause.match())) {
                throw refusal(
                        name,
                        "it is unreachable, because an earlier clause of its kind has no"
                                + " condition. Remove it, or move it up and give it an AND.");
            }
            if (clause.condition() == null) {
                exhausted.add(clause.match());
            }
            checkAction(name, clause);
            checkAssignments(name, clause, settings.schema, columns);
            if (settings.coalesced) {
                checkWholeFamilies(name, clause, settings.families);
            }
        }
    }

    private static void checkAction(String name, ClauseDefinition clause) {
        Set<Action> allowed =
                switch (clause.match()) {
                    case MATCHED -> EnumSet.of(Action.UPDATE_ALL, Action.UPDATE, Action.DELETE);
                    case NOT_MATCHED -> EnumSet.of(Action.INSERT_ALL, Action.INSERT);
                    case NOT_MATCHED_BY_SOURCE -> EnumSet.of(Action.UPDATE, Action.DELETE);
                };
        allowed.add(Action.DO_NOTHING);
        if (!allowed.contains(clause.action())) {
            throw refusal(name, "it cannot " + clause.action() + ". Allowed: " + allowed + ".");
        }
    }

    private static void checkAssignments(
            String name, ClauseDefinition clause, RowType schema, List<Column> columns) {
        Set<String> assigned = new HashSet<>();
        for (Assignment assignment : clause.assignments()) {
            String column = assignment.column();
            ColumnResolver.checkExists(schema, Settings.WHEN, name, column);
            Role role = columns.get(schema.getFieldIndex(column)).role();
            if (role == Role.KEY) {
                throw refusal(
                        name,
                        "it sets '"
                                + column
                                + "', a key or partition column. Leave it out: a row takes its key from the event, and keeps it.");
            }
            if (role == Role.EVENT_ONLY) {
                String remedy =
                        IdSetRules.holdsIds(column, columns)
                                ? "To add plain ids, INSERT the source into the merge table, with any clauses in '"
                                        + Settings.WHEN
                                        + "', where * takes them."
                                : "Leave it out.";
                throw refusal(
                        name, "it sets '" + column + "', which exists in events only. " + remedy);
            }
            if (!assigned.add(column)) {
                throw refusal(name, "it sets '" + column + "' twice. Remove one.");
            }
        }
    }

    private static void checkWholeFamilies(
            String name, ClauseDefinition clause, List<Family> families) {
        List<String> assigned = clause.assignments().stream().map(Assignment::column).toList();
        for (Family family : families) {
            List<String> columns = new ArrayList<>(family.columns());
            columns.removeAll(family.comparisonColumns());
            long count = columns.stream().filter(assigned::contains).count();
            if (count > 0 && count < columns.size()) {
                throw refusal(
                        name,
                        String.format(
                                "it sets %d of the %d columns of family '%s', and '%s' takes a family whole or not at all. Set all of %s.",
                                count, columns.size(), family.name(), Settings.COALESCED, columns));
            }
        }
    }

    private static ValidationException refusal(String clause, String problem) {
        return new ValidationException("Invalid MERGE " + clause + ": " + problem);
    }
}
