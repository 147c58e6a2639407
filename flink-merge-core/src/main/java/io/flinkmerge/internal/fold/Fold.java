package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventLayout;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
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

    private static final Cell FROM_TARGET = InputRow.marker(InputRow.Role.FROM_TARGET);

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
    private final ChangeEvents changeEvents;
    private final Changes changes;
    private final byte[] noEvent;

    private Function<Event, @Nullable Problem> targetCheck = event -> null;

    public Fold(CheckedSpec spec, FunctionContext context) throws Exception {
        CellSchema eventSchema = new EventLayout(spec).layout();
        layout = new RowLayout(spec);
        eventCells = new Cells(eventSchema.size());
        row = layout.newEditor();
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
        changeEvents = new ChangeEvents(spec);
        changes = new Changes(spec, row, groups, strategies, upserts, deletes);
        noEvent = eventSchema.blank();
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
        boolean isDelete = kind == RowKind.DELETE || deletes.isMarked(event);
        if (kind == RowKind.UPDATE_BEFORE) {
            return retract(stored, event, isDelete, problems);
        }
        if (isDelete && deletes.isIgnored(event)) {
            return problems.passed(Outcome.DELETE_IGNORED, stored);
        }
        boolean usable = checks.isUsable(event, problems) && suitsTarget(incoming, problems);
        boolean isChange = changeEvents.isChange(kind, event) || changes.concern(stored);
        if (isDelete && usable) {
            FoldResult result =
                    isChange && stored != null
                            ? changes.delete(
                                    stored, kind, changeEvents.inputRowOf(event), event, problems)
                            : problems.accepted(stored, deletes.apply(stored, event, problems));
            return required.check(stored, result, true, problems);
        }
        if (isChange && !isDelete && (usable || checks.hasWholeKey(event, problems.ignored()))) {
            Changes.Step step =
                    (current, cells) ->
                            usable ? upsert(current, cells, problems) : problems.refused(current);
            return changes.upsert(
                    stored, kind, changeEvents.inputRowOf(event), event, step, problems);
        }
        return usable ? upsert(stored, event, problems) : problems.refused(stored);
    }

    /** Whether the row holds a {@code -U} that waits for its {@code +U} or for a settlement. */
    public boolean hasOpenRetraction(byte[] stored) {
        return changes.hasOpenRetraction(stored);
    }

    /** Whether the row remembers rows of an updating input, which a target cannot give back. */
    public boolean tracksInputRows(byte @Nullable [] stored) {
        return changes.concern(stored);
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
        row.set(layout.inputRows(), FROM_TARGET);
        versions.startFromTarget(targetRow, row);
        return row.build();
    }

    /** Whether the row has another primary key than the event, which has one. */
    public boolean belongsToAnotherKey(byte[] stored, Event incoming) {
        Cells event = eventCells.pointTo(incoming.cells());
        Cells other = layout.edit(row, stored);
        return checks.hasWholeKey(event, problemsOf(incoming.key()))
                && Arrays.stream(layout.key())
                        .anyMatch(c -> !Cell.same(other.value(c), event.value(c)));
    }

    /** Whether the event asks for a delete that is not to be ignored. */
    public boolean isDelete(Event incoming) {
        Cells event = eventCells.pointTo(incoming.cells());
        return (incoming.kind() == RowKind.DELETE || deletes.isMarked(event))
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

    private FoldResult retract(
            byte @Nullable [] stored, Cells event, boolean isMarkedDeleted, Problems problems) {
        if (stored == null || isMarkedDeleted) {
            return problems.passed(Outcome.SKIPPED, stored);
        }
        InputRow input = changeEvents.inputRowOf(event);
        return input.role() == InputRow.Role.SETTLE
                ? problems.accepted(stored, changes.settle(stored, input.time(), problems))
                : changes.open(stored, input, event, problems);
    }

    private boolean suitsTarget(Event event, Problems problems) {
        Problem objection = targetCheck.apply(event);
        if (objection != null) {
            problems.add(objection);
        }
        return objection == null;
    }

    private FoldResult upsert(byte @Nullable [] stored, Cells event, Problems problems) {
        FoldResult result =
                clauses.isEmpty()
                        ? upserts.apply(stored, event, problems)
                        : clauses.apply(stored, event, problems);
        return required.check(stored, result, false, problems);
    }

    private Problems problemsOf(Key key) {
        return new Problems(errorPolicy, keyText, key);
    }
}
