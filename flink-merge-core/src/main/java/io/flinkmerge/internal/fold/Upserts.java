package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.fold.Clauses.Clause;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Applies an event that is no delete: through the strategies, or as the MERGE clauses say. */
final class Upserts {

    private final Attempt attempt;
    private final RowLayout layout;
    private final Groups groups;
    private final Versions versions;
    private final Strategies strategies;
    private final Clauses clauses;
    private final Deletes deletes;
    private final long maxRowSize;
    private final Cells result;

    Upserts(
            CheckedSpec spec,
            Attempt attempt,
            Groups groups,
            Versions versions,
            Strategies strategies,
            Clauses clauses,
            Deletes deletes) {
        this.attempt = attempt;
        this.layout = attempt.layout;
        this.groups = groups;
        this.versions = versions;
        this.strategies = strategies;
        this.clauses = clauses;
        this.deletes = deletes;
        this.maxRowSize = spec.maxRowSize().getBytes();
        this.result = new Cells(layout.columnCount());
    }

    FoldResult apply(byte @Nullable [] stored) {
        Cells before = attempt.edit(stored);
        boolean exists = stored != null && RowStatus.of(before, layout) == RowStatus.SHOWN;
        List<Group> touched = groups.touched();
        if (!groups.checkWhole(touched)) {
            return attempt.refused(stored);
        }
        boolean accepted = false;
        for (Group group : touched) {
            Problem objection = versions.objection(group);
            if (objection != null) {
                attempt.report(objection);
                continue;
            }
            accepted = true;
            versions.advance(group);
            if (clauses.isEmpty()) {
                strategies.mergeSupplied(group, exists);
            }
        }
        if (!accepted) {
            return attempt.refused(stored);
        }
        versions.advanceRow();
        if (!exists) {
            attempt.row.copy(attempt.event, layout.key(), layout.key());
            RowStatus.SHOWN.setIn(attempt.row, layout);
        }
        return clauses.isEmpty() ? commit(stored) : applyClauses(stored, exists);
    }

    /** Applies the NOT MATCHED BY SOURCE clauses. */
    FoldResult applyWithoutEvent(byte[] stored) {
        attempt.edit(stored);
        try {
            Clause clause = clauses.choose(clauses.matchNoEvent());
            return clause == null ? attempt.passed(Outcome.SKIPPED, stored) : act(clause, stored);
        } catch (Clauses.FailedException reported) {
            return attempt.refused(stored);
        }
    }

    private FoldResult applyClauses(byte @Nullable [] stored, boolean exists) {
        try {
            Match match = clauses.match(exists);
            Clause clause = clauses.choose(match);
            if (clause == null) {
                return attempt.passed(
                        match == Match.MATCHED ? Outcome.SKIPPED : Outcome.UNMATCHED, stored);
            }
            if (match == Match.NOT_MATCHED && exists) {
                throw clauses.failed(
                        clause.name() + " inserts a key that exists",
                        new IllegalStateException("its row fails the rest of the ON condition"));
            }
            return attempt.checkKey() ? act(clause, stored) : attempt.refused(stored);
        } catch (Clauses.FailedException reported) {
            return attempt.refused(stored);
        }
    }

    private FoldResult act(Clause clause, byte @Nullable [] stored) throws Clauses.FailedException {
        Action action = clause.action();
        if (action == Action.DELETE) {
            return attempt.accepted(stored, deletes.removeRow());
        }
        if (action == Action.UPDATE_ALL || action == Action.INSERT_ALL) {
            strategies.mergeSupplied(layout.groups().get(0), action == Action.UPDATE_ALL);
        }
        clauses.assign(clause);
        return commit(stored);
    }

    private FoldResult commit(byte @Nullable [] stored) {
        if (attempt.isSetAside()) {
            return attempt.refused(stored);
        }
        byte[] row = attempt.row.build();
        if (row.length > maxRowSize) {
            // A row that is over the limit already, after a preload or a lower limit, may shrink.
            int size = result.pointTo(row).start(layout.columnCount());
            if (size > maxRowSize && size > attempt.row.before().start(layout.columnCount())) {
                attempt.reportTooLarge("the event would make the row " + size + " bytes");
                return attempt.refused(stored);
            }
        }
        return attempt.accepted(stored, row);
    }
}
