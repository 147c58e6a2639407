package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventLayout;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.version.Lateness;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.mode.Ordering;

import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.function.Function;

/**
 * Folds one event into one stored row. Streaming, batch and MERGE all go through here.
 *
 * <p>The result depends on the arguments alone, except that a strategy which keeps failing is
 * switched off. An instance reuses its buffers, so it belongs to one subtask. No array that it is
 * given or returns is ever written to again.
 */
public final class Fold {

    private static final int NONE = -1;

    private final RowLayout layout;
    private final Cells eventCells;
    private final RowEditor row;
    private final ErrorPolicy errorPolicy;
    private final KeyText keyText;
    private final EventChecks checks;
    private final RequiredColumns required;
    private final Strategies strategies;
    private final Lateness lateness;
    private final VersionPolicy versions;
    private final Upserts upserts;
    private final Deletes deletes;
    private final Clauses clauses;
    private final Retractions retractions;
    private final byte[] noEvent;
    private final int deleteColumn;
    private Function<Event, @Nullable Problem> targetCheck = event -> null;

    public Fold(CheckedSpec spec, FunctionContext context) throws Exception {
        CellSchema eventSchema = new EventLayout(spec).layout();
        layout = new RowLayout(spec);
        eventCells = new Cells(eventSchema.size());
        row = new RowEditor(layout.layout().size());
        errorPolicy = spec.errorPolicy();
        keyText = new KeyText(spec);
        checks = new EventChecks(spec);
        required = new RequiredColumns(spec);
        strategies = new Strategies(spec, context.getUserCodeClassLoader());
        Groups groups = new Groups(spec);
        GroupVersions groupVersions = new GroupVersions(spec, strategies);
        lateness = new Lateness(spec);
        versions =
                spec.ordering() == Ordering.VERSION
                        ? new ValueVersions(spec, layout, strategies, lateness)
                        : groupVersions;
        upserts = new Upserts(layout, row, groups, versions, checks);
        deletes = new Deletes(spec, row, groups, versions);
        clauses = new Clauses(spec, row, strategies, upserts, deletes, context);
        retractions = new Retractions(layout, row, groupVersions, deletes);
        noEvent = eventSchema.blank();
        deleteColumn = spec.deleteColumn().map(Column::position).orElse(NONE);
    }

    /**
     * Folds an event.
     *
     * @param stored the key's row or tombstone; null if there is none
     */
    public FoldResult apply(byte @Nullable [] stored, Event incoming) {
        Cells event = eventCells.pointTo(incoming.cells());
        Problems problems = problemsOf(incoming.key());
        if (checks.isMalformed(event, problems)) {
            return problems.refused(stored);
        }
        RowKind kind = incoming.kind();
        if (kind == RowKind.UPDATE_BEFORE) {
            return stored == null || isMarkedDeleted(event) || deletes.isIgnored(event)
                    ? problems.passed(Outcome.SKIPPED, stored)
                    : problems.accepted(stored, retractions.hide(stored, event));
        }
        // Whatever becomes of a +U, it shows that the -U before it was no delete.
        byte[] current =
                kind == RowKind.UPDATE_AFTER && stored != null
                        ? retractions.restore(stored, event)
                        : stored;
        boolean isDelete = kind == RowKind.DELETE || isMarkedDeleted(event);
        if (isDelete && deletes.isIgnored(event)) {
            return problems.passed(Outcome.DELETE_IGNORED, current);
        }
        if (!checks.isUsable(event, problems)) {
            return problems.refused(current);
        }
        Problem objection = targetCheck.apply(incoming);
        if (objection != null) {
            problems.add(objection);
            return problems.refused(current);
        }
        if (isDelete) {
            return required.check(
                    current,
                    problems.accepted(current, deletes.apply(current, event, problems)),
                    true,
                    problems);
        }
        return kind == RowKind.INSERT && current != null
                ? insertOver(current, event, problems)
                : upsert(current, event, problems);
    }

    /** Applies the NOT MATCHED BY SOURCE clauses to a row that no event matched. */
    public FoldResult applyWithoutEvent(Key key, byte[] stored) {
        Problems problems = problemsOf(key);
        return required.check(
                stored,
                clauses.applyUnmatched(stored, eventCells.pointTo(noEvent), problems),
                false,
                problems);
    }

    /**
     * The stored form of a row that a target holds, whose version is that of all its groups. Null
     * if the record removes the row, or has no whole key.
     */
    public byte @Nullable [] initialRow(Event initial) {
        if (initial.kind() == RowKind.DELETE || initial.kind() == RowKind.UPDATE_BEFORE) {
            return null;
        }
        Cells targetRow = eventCells.pointTo(initial.cells());
        checks.checkTargetRow(targetRow, () -> keyText.of(initial.key()));
        if (!checks.hasWholeKey(targetRow, problemsOf(initial.key()))) {
            return null;
        }
        layout.edit(row, null);
        row.copy(targetRow, layout.key(), layout.key());
        row.copy(targetRow, layout.values(), layout.values());
        row.copy(targetRow, layout.tableVersion(), layout.tableVersion());
        versions.startFromTarget(targetRow, row);
        return row.build();
    }

    /** Whether the row has another primary key than the event, which has one. */
    public boolean belongsToAnotherKey(byte[] stored, Event incoming) {
        Cells event = eventCells.pointTo(incoming.cells());
        Cells other = layout.edit(row, stored);
        return checks.hasWholeKey(event, problemsOf(incoming.key()))
                && Arrays.stream(layout.key())
                        .anyMatch(
                                c -> Cell.BYTE_ORDER.compare(other.value(c), event.value(c)) != 0);
    }

    /** Whether the event asks for a delete that is not to be ignored. */
    public boolean isDelete(Event incoming) {
        Cells event = eventCells.pointTo(incoming.cells());
        return (incoming.kind() == RowKind.DELETE || isMarkedDeleted(event))
                && !deletes.isIgnored(event);
    }

    /** Has every event rejected in which the target finds a problem. */
    public void rejectWhere(Function<Event, @Nullable Problem> check) {
        targetCheck = check;
    }

    /** The bound on lateness, which decides how early a row may expire. */
    public Lateness lateness() {
        return lateness;
    }

    /** How many columns overwrite because their strategy kept failing. */
    public int disabledStrategies() {
        return strategies.disabledCount();
    }

    private FoldResult insertOver(byte[] stored, Cells event, Problems problems) {
        byte[] reclaimed = retractions.reclaim(stored, event);
        FoldResult result = upsert(reclaimed, event, problems);
        return reclaimed == stored || result.outcome().isAccepted()
                ? result
                : new FoldResult(result.outcome(), stored, result.problems());
    }

    private FoldResult upsert(byte @Nullable [] stored, Cells event, Problems problems) {
        FoldResult result =
                clauses.isEmpty()
                        ? upserts.apply(stored, event, problems)
                        : clauses.apply(stored, event, problems);
        return required.check(stored, result, false, problems);
    }

    private boolean isMarkedDeleted(Cells event) {
        return deleteColumn != NONE
                && event.hasValue(deleteColumn)
                && event.value(deleteColumn).asLong() != 0;
    }

    private Problems problemsOf(Key key) {
        return new Problems(errorPolicy, keyText, key);
    }
}
