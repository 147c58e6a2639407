package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellCodec;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Assignment;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;
import io.flinkmerge.internal.spec.ClauseExpression;
import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

import static java.util.Objects.requireNonNull;

/**
 * Applies an event that is no delete as the first MERGE clause that holds for it says.
 *
 * <p>Without families, a stale event is refused before any clause sees it. With them, only the
 * clause says which versions matter: those of the groups whose columns it sets.
 */
final class Clauses {

    /** An expression failed. */
    private static final class FailedException extends Exception {

        private static final long serialVersionUID = 1L;

        FailedException(String summary, Exception cause) {
            super(summary, cause, false, false);
        }
    }

    private record Clause(
            String name,
            Match match,
            @Nullable Evaluator condition,
            Action action,
            List<Value> values) {}

    private record Value(
            Column column,
            Group group,
            CellCodec codec,
            Evaluator evaluator,
            boolean throughStrategy) {}

    /** What expressions read: the event as {@code s} and the row as {@code t}. */
    private record Sides(@Nullable RowData source, @Nullable RowData target) {}

    private final RowLayout layout;
    private final RowEditor row;
    private final Groups groups;
    private final boolean hasFamilies;
    private final GroupVersions versions;
    private final Strategies strategies;
    private final EventChecks checks;
    private final Upserts upserts;
    private final Deletes deletes;
    private final CellRowData.Shape shape;
    private final @Nullable Evaluator matchCondition;
    private final List<Clause> clauses = new ArrayList<>();
    private final CellWriter scratch = new CellWriter();

    Clauses(
            RowLayout layout,
            Strategies strategies,
            Upserts upserts,
            Deletes deletes,
            FunctionContext context)
            throws Exception {
        CheckedSpec spec = layout.spec();
        this.layout = layout;
        this.row = layout.newEditor();
        this.groups = new Groups(layout);
        this.hasFamilies = layout.groups().size() > 1;
        this.versions = new GroupVersions(layout, strategies);
        this.strategies = strategies;
        this.checks = new EventChecks(layout);
        this.upserts = upserts;
        this.deletes = deletes;
        this.shape = OutputRows.shape(spec.columns());
        this.matchCondition = open(spec.matchCondition().orElse(null), spec, context);
        for (ClauseDefinition clause : spec.clauses()) {
            List<Value> values = new ArrayList<>();
            for (Assignment assignment : clause.assignments()) {
                Column column = spec.column(assignment.column());
                Evaluator value = assignment.value().open(spec.schema(), context);
                values.add(
                        new Value(
                                column,
                                groupOf(column),
                                CellCodec.of(column.type()),
                                value,
                                assignment.throughStrategy()));
            }
            Evaluator condition = open(clause.condition(), spec, context);
            String name = clause.describe(clauses.size());
            clauses.add(new Clause(name, clause.match(), condition, clause.action(), values));
        }
    }

    boolean isEmpty() {
        return clauses.isEmpty();
    }

    FoldResult apply(byte @Nullable [] stored, Cells event, Problems problems) {
        Cells before = layout.edit(row, stored);
        boolean exists = stored != null && RowStatus.of(before, layout) == RowStatus.PRESENT;
        if (!hasFamilies && !versions.admit(event, outsideFamilies(), row, problems)) {
            return problems.refused(stored);
        }
        try {
            Sides both = new Sides(asRowData(event), asRowData(before));
            boolean matched = exists && holds(matchCondition, "the ON condition", both);
            Sides sides = matched ? both : new Sides(both.source(), null);
            Clause clause = choose(matched ? Match.MATCHED : Match.NOT_MATCHED, sides);
            if (clause == null) {
                return problems.passed(matched ? Outcome.SKIPPED : Outcome.UNMATCHED, stored);
            }
            if (exists && !matched) {
                throw new FailedException(
                        clause.name() + " inserts a key that exists",
                        new IllegalStateException("its row fails the rest of the ON condition"));
            }
            return checks.hasWholeKey(event, problems)
                    ? act(clause, stored, event, sides, problems)
                    : problems.refused(stored);
        } catch (FailedException e) {
            return refuse(stored, e, problems);
        }
    }

    /** Applies the NOT MATCHED BY SOURCE clauses. The event supplies nothing. */
    FoldResult applyUnmatched(byte[] stored, Cells noEvent, Problems problems) {
        Sides sides = new Sides(null, asRowData(layout.edit(row, stored)));
        try {
            Clause clause = choose(Match.NOT_MATCHED_BY_SOURCE, sides);
            return clause == null
                    ? problems.passed(Outcome.SKIPPED, stored)
                    : act(clause, stored, noEvent, sides, problems);
        } catch (FailedException e) {
            return refuse(stored, e, problems);
        }
    }

    /** The clause that acts; null if none holds, or the first that does says to do nothing. */
    private @Nullable Clause choose(Match match, Sides sides) throws FailedException {
        for (Clause clause : clauses) {
            if (clause.match() == match && holds(clause.condition(), clause.name(), sides)) {
                return clause.action() == Action.DO_NOTHING ? null : clause;
            }
        }
        return null;
    }

    private FoldResult act(
            Clause clause, byte @Nullable [] stored, Cells event, Sides sides, Problems problems)
            throws FailedException {
        Action action = clause.action();
        if (action == Action.DELETE) {
            return problems.accepted(stored, deletes.apply(stored, event, List.of(), problems));
        }
        boolean exists = sides.target() != null;
        boolean takesSupplied = action == Action.UPDATE_ALL || action == Action.INSERT_ALL;
        List<Group> written = layout.groups();
        if (hasFamilies && sides.source() != null) {
            written = takesSupplied ? groups.of(event) : groupsOf(clause);
            if (takesSupplied && !groups.checkWhole(event, written, problems)) {
                return problems.refused(stored);
            }
            written = admitted(written, event, exists, problems);
            if (written.isEmpty()) {
                return problems.refused(stored);
            }
        }
        if (takesSupplied) {
            written.forEach(group -> strategies.mergeSupplied(event, group, row, exists, problems));
        }
        for (Value value : clause.values()) {
            if (hasFamilies && !written.contains(value.group())) {
                continue;
            }
            int position = value.column().position();
            Cell cell = evaluate(clause, value, sides);
            if (value.throughStrategy()) {
                // A strategy may keep pieces of it until the row is built.
                strategies.merge(
                        position,
                        cell == null ? null : Cell.of(cell.toByteArray()),
                        row,
                        exists,
                        problems);
            } else {
                layout.overwrite(row, position, cell);
            }
        }
        return upserts.commit(row, stored, event, exists, problems);
    }

    private @Nullable Cell evaluate(Clause clause, Value value, Sides sides)
            throws FailedException {
        try {
            value.codec()
                    .write(
                            value.evaluator().evaluate(sides.source(), sides.target()),
                            scratch.reset());
            return scratch.firstCell();
        } catch (Exception e) {
            throw new FailedException(
                    clause.name() + " failed on column '" + value.column().name() + "'", e);
        }
    }

    /** The groups for which the event is not stale. Their versions are recorded. */
    private List<Group> admitted(
            List<Group> candidates, Cells event, boolean exists, Problems problems) {
        List<Group> admitted = new ArrayList<>();
        for (Group group : candidates) {
            // A correction by hand brings no version for a family that has its own.
            boolean unversioned = group.ownVersion() && !event.hasAnyValue(group.eventVersion());
            if (unversioned && !exists && !row.before().hasAnyValue(layout.tableVersion())) {
                row.copy(event, layout.tableVersion(), layout.tableVersion());
            }
            if (unversioned || versions.admit(event, group, row, problems)) {
                admitted.add(group);
            }
        }
        return admitted;
    }

    private List<Group> groupsOf(Clause clause) {
        return clause.values().isEmpty()
                ? List.of(outsideFamilies())
                : clause.values().stream().map(Value::group).distinct().toList();
    }

    /** A family's own comparison columns count as the family's. */
    private Group groupOf(Column column) {
        for (Group group : layout.groups()) {
            int[] versionColumns = group.ownVersion() ? group.eventVersion() : new int[0];
            if (IntStream.concat(IntStream.of(group.values()), IntStream.of(versionColumns))
                    .anyMatch(position -> position == column.position())) {
                return group;
            }
        }
        return outsideFamilies();
    }

    private Group outsideFamilies() {
        return layout.groups().get(layout.groups().size() - 1);
    }

    private RowData asRowData(Cells cells) {
        return new CellRowData(shape, RowKind.INSERT, cells);
    }

    private static boolean holds(@Nullable Evaluator condition, String name, Sides sides)
            throws FailedException {
        try {
            return condition == null
                    || Objects.equals(condition.evaluate(sides.source(), sides.target()), true);
        } catch (Exception e) {
            throw new FailedException(name + " could not be tested", e);
        }
    }

    private static FoldResult refuse(
            byte @Nullable [] stored, FailedException failure, Problems problems) {
        String summary = requireNonNull(failure.getMessage());
        Throwable cause = requireNonNull(failure.getCause());
        problems.addError(
                new Problem(
                        RejectReason.MERGE_FAILED, summary, summary + ": " + cause.getMessage()),
                cause);
        return problems.refused(stored);
    }

    private static @Nullable Evaluator open(
            @Nullable ClauseExpression expression, CheckedSpec spec, FunctionContext context)
            throws Exception {
        return expression == null ? null : expression.open(spec.schema(), context);
    }
}
