package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventLayout;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/**
 * Folds one event into one stored row. Streaming, batch and MERGE all go through here.
 *
 * <p>The result depends on the arguments alone, except that a strategy which keeps failing is
 * switched off. An instance reuses its buffers, so it belongs to one subtask. No array that it is
 * given or returns is ever written to again.
 */
public final class Fold {

    private static final int NONE = -1;

    private final Attempt attempt;
    private final Cells event;
    private final EventLayout eventLayout;
    private final Strategies strategies;
    private final Retractions retractions;
    private final Deletes deletes;
    private final Upserts upserts;
    private final byte[] noEvent;
    private final long maxEventSize;
    private final int deleteColumn;
    private final int timeColumn;
    private final boolean ignoresDeletes;
    private final boolean hasClauses;

    public Fold(CheckedSpec spec, FunctionContext context) throws Exception {
        attempt = new Attempt(spec);
        event = attempt.event;
        eventLayout = new EventLayout(spec);
        Groups groups = new Groups(spec, attempt);
        Versions versions = new Versions(spec, attempt);
        strategies = new Strategies(spec, attempt, context.getUserCodeClassLoader());
        retractions = new Retractions(spec, attempt, groups, versions);
        deletes = new Deletes(spec, attempt, groups, versions, retractions);
        Clauses clauses = new Clauses(spec, attempt, strategies, context);
        upserts = new Upserts(spec, attempt, groups, versions, strategies, clauses, deletes);
        noEvent = eventLayout.layout().blank();
        maxEventSize = spec.maxRowSize().getBytes();
        deleteColumn = spec.deleteColumn().map(Column::position).orElse(NONE);
        timeColumn =
                spec.ordering() == Ordering.WATERMARK
                        ? spec.comparisonColumns().get(0).position()
                        : NONE;
        ignoresDeletes = spec.deleteMode() == DeleteMode.IGNORE;
        hasClauses = !clauses.isEmpty();
    }

    /**
     * Folds an event.
     *
     * @param stored the key's row or tombstone; null if there is none
     */
    public FoldResult apply(byte @Nullable [] stored, Event incoming) {
        attempt.begin(incoming.key(), incoming.cells());
        RowKind kind = incoming.kind();
        if (kind == RowKind.UPDATE_BEFORE) {
            return retract(stored);
        }
        // Whatever becomes of a +U, it shows that the -U before it was no delete.
        byte[] row =
                kind == RowKind.UPDATE_AFTER && stored != null
                        ? retractions.restore(stored)
                        : stored;
        boolean isDelete = kind == RowKind.DELETE || isMarkedDeleted();
        if (isDelete && ignoresDeletes) {
            return attempt.passed(Outcome.DELETE_IGNORED, row);
        }
        if (!isUsable()) {
            return attempt.refused(row);
        }
        if (isDelete) {
            return attempt.accepted(row, deletes.apply(row));
        }
        return kind == RowKind.INSERT && row != null ? insertOver(row) : upserts.apply(row);
    }

    /** Applies the NOT MATCHED BY SOURCE clauses to a row that no event matched. */
    public FoldResult applyWithoutEvent(Key key, byte[] stored) {
        attempt.begin(key, noEvent);
        return upserts.applyWithoutEvent(stored);
    }

    /**
     * The stored form of a row that a target holds, whose version is that of all its groups. Null
     * if the record removes the row, or has no whole key.
     */
    public byte @Nullable [] initialRow(Event initial) {
        attempt.begin(initial.key(), initial.cells());
        boolean removes =
                initial.kind() == RowKind.DELETE || initial.kind() == RowKind.UPDATE_BEFORE;
        if (!removes && event.hasValue(eventLayout.truncated())) {
            throw attempt.tooLargeToPreload();
        }
        if (removes || !attempt.checkKey()) {
            return null;
        }
        RowLayout layout = attempt.layout;
        attempt.edit(null);
        attempt.row.copy(event, layout.key(), layout.key());
        attempt.row.copy(event, layout.values(), layout.values());
        attempt.row.copy(event, layout.tableVersion(), layout.tableVersion());
        layout.groups().forEach(g -> attempt.row.copy(event, g.eventVersion(), g.storedVersion()));
        return attempt.row.build();
    }

    /** Whether the row has another primary key than the event, which has one. */
    public boolean belongsToAnotherKey(byte[] stored, Event incoming) {
        attempt.begin(incoming.key(), incoming.cells());
        Cells row = attempt.edit(stored);
        return attempt.checkKey()
                && Arrays.stream(attempt.layout.key())
                        .anyMatch(c -> Cell.BYTE_ORDER.compare(row.value(c), event.value(c)) != 0);
    }

    /** Whether the event asks for a delete that is not to be ignored. */
    public boolean isDelete(Event incoming) {
        attempt.begin(incoming.key(), incoming.cells());
        return !ignoresDeletes && (incoming.kind() == RowKind.DELETE || isMarkedDeleted());
    }

    /** How many columns overwrite because their strategy kept failing. */
    public int disabledStrategies() {
        return strategies.disabledCount();
    }

    private FoldResult retract(byte @Nullable [] stored) {
        if (ignoresDeletes || stored == null || isMarkedDeleted()) {
            return attempt.passed(Outcome.SKIPPED, stored);
        }
        return attempt.accepted(stored, retractions.hide(stored));
    }

    private FoldResult insertOver(byte[] stored) {
        byte[] reclaimed = retractions.reclaim(stored);
        FoldResult result = upserts.apply(reclaimed);
        return reclaimed == stored || result.outcome().isAccepted()
                ? result
                : new FoldResult(result.outcome(), stored, result.problems());
    }

    private boolean isMarkedDeleted() {
        return deleteColumn != NONE
                && event.hasValue(deleteColumn)
                && event.value(deleteColumn).asLong() != 0;
    }

    /** Reports what is wrong with the event itself, whatever row it meets. */
    private boolean isUsable() {
        if (event.hasValue(eventLayout.truncated())) {
            attempt.reportTooLarge("the event is so large that only its key was kept");
            return false;
        }
        int size = event.start(attempt.layout.columnCount());
        if (size > maxEventSize) {
            attempt.reportTooLarge("the event is " + size + " bytes");
            return false;
        }
        // Under MERGE a NULL key merely matches nothing, unless a clause inserts it.
        if (!hasClauses && !attempt.checkKey()) {
            return false;
        }
        if (event.hasValue(eventLayout.unknownNames())) {
            String summary = "the event names columns that the table lacks";
            String names = event.value(eventLayout.unknownNames()).asText();
            attempt.report(
                    new Problem(RejectReason.UNKNOWN_COLUMN, summary, summary + ": " + names));
        }
        if (timeColumn != NONE && !event.hasValue(timeColumn)) {
            attempt.report(new Problem(RejectReason.MISSING_COMPARISON, "the event has no time"));
            return false;
        }
        return true;
    }
}
