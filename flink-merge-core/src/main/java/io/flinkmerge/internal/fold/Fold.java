package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.ChangeEvents.Note;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.InputRow.Flag;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.version.Lateness;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Folds one event into one stored row. Streaming, batch and MERGE all go through here.
 *
 * <p>The result depends on the arguments, and for a key with many live rows on its pages. Beyond
 * that, only expiry and a time to live read a clock, and a strategy that keeps failing can be
 * turned off. An instance reuses its buffers, so it belongs to one subtask. No array that it is
 * given or returns is ever written to again.
 */
public final class Fold {

    private final RowLayout layout;
    private final Function<Key, Pages> pages;

    private final RowEditor editor;
    private final ErrorPolicy errorPolicy;
    private final KeyText keyText;
    private final EventChecks checks;
    private final RequiredColumns required;
    private final Strategies strategies;
    private final Upserts upserts;
    private final Deletes deletes;
    private final Clauses clauses;
    private final ChangeEvents changeEvents;
    private final Changes.Parts changes;
    private final TargetRows targetRows;
    private final @Nullable Expiry expiry;

    /** For rows that never expire. */
    public Fold(RowLayout layout, FunctionContext context, Function<Key, Pages> pages)
            throws Exception {
        this(layout, context, pages, null, null);
    }

    /**
     * For rows that may leave state, or the target.
     *
     * @param retentionClock the clock by which state forgets rows, if it does
     * @param alarms null unless rows expire in this job
     */
    public Fold(
            RowLayout layout,
            FunctionContext context,
            Function<Key, Pages> pages,
            @Nullable LongSupplier retentionClock,
            Expiry.@Nullable Alarms alarms)
            throws Exception {
        CheckedSpec spec = layout.spec();
        this.layout = layout;
        this.pages = pages;

        editor = layout.newEditor();
        errorPolicy = spec.errorPolicy();
        keyText = new KeyText(spec);
        checks = new EventChecks(layout);
        required = new RequiredColumns(layout);
        strategies = new Strategies(layout, context.getUserCodeClassLoader());
        Groups groups = new Groups(layout);
        VersionPolicy versions =
                spec.ordering() == Ordering.VERSION
                        ? new ValueVersions(
                                spec, layout, strategies, new Lateness(spec, retentionClock))
                        : new GroupVersions(layout, strategies);
        upserts = new Upserts(layout, groups, versions, checks);
        deletes = new Deletes(layout, groups, versions);
        clauses = new Clauses(layout, strategies, upserts, deletes, context);
        changeEvents = layout.changeEvents();
        Feeds feeds = new Feeds(layout);
        LiveFold live = new LiveFold(layout, context.getUserCodeClassLoader());
        changes =
                new Changes.Parts(
                        layout,
                        feeds,
                        live,
                        new LiveValues(layout, feeds, live),
                        upserts,
                        deletes,
                        required);
        targetRows = new TargetRows(layout, versions, checks, required);
        expiry = alarms == null ? null : new Expiry(layout, deletes, alarms, context);
    }

    /**
     * Folds an event.
     *
     * @param stored the key's row or tombstone; null if there is none
     */
    public FoldResult apply(byte @Nullable [] stored, Event event) {
        return apply(stored, event, problemsOf(event.key()));
    }

    /**
     * Rejects an event for a problem that only its target can see. The row stays as it is, but for
     * what it must remember of an updating input.
     */
    public FoldResult reject(byte @Nullable [] stored, Event event, Problem problem) {
        Problems problems = problemsOf(event.key());
        problems.addError(
                problem,
                new FlinkRuntimeException(problem.detail().replace(problem.summary() + ": ", "")));
        return problems.of(Outcome.REJECTED, apply(stored, event, problems).row());
    }

    /** Folds or rejects an event once more, whose problems have been dealt with. */
    public byte @Nullable [] replay(byte @Nullable [] stored, Event event, boolean wasRejected) {
        Problems problems = problemsOf(event.key()).ignored();
        if (wasRejected) {
            problems.addError(
                    new Problem(RejectReason.TARGET_REFUSED, ""), new FlinkRuntimeException(""));
        }
        if (expiry != null && changeEvents.isExpiry(event)) {
            // The table decided what became of the row, so it is judged once more.
            expiry.setAlarm(event.key(), changeEvents.noteOf(event).own().number());
        }
        return apply(stored, event, problems).row();
    }

    /** Applies the NOT MATCHED BY SOURCE clauses to a row that no event matched. */
    public FoldResult applyWithoutEvent(Key key, byte[] stored) {
        Problems problems = problemsOf(key);
        Cells nothing = changeEvents.cellsOf(changeEvents.blank(key));
        return required.check(
                stored, clauses.applyUnmatched(stored, nothing, problems), false, problems);
    }

    /** Turns the rows of a target into stored ones. */
    public TargetRows targetRows() {
        return targetRows;
    }

    /** Whether the row holds a retraction that waits for its other half, or for a settlement. */
    public boolean hasOpenRetraction(byte[] stored) {
        return InputRow.read(layout.edit(editor, stored).valueOrNull(layout.inputRows())).stream()
                .anyMatch(entry -> entry.role() == InputRow.Role.RETRACTED);
    }

    /** Whether the row has another primary key than the event, which has one. */
    public boolean belongsToAnotherKey(byte[] stored, Event incoming) {
        Cells event = changeEvents.cellsOf(incoming);
        Cells other = upserts.cellsOf(stored);
        return incoming.key().isWhole()
                && Arrays.stream(layout.key())
                        .anyMatch(c -> !Cell.same(other.value(c), event.value(c)));
    }

    /** Whether the event may remove a row. */
    public boolean mayDelete(Event incoming) {
        Cells event = changeEvents.cellsOf(incoming);
        return (incoming.kind() == RowKind.DELETE
                        || incoming.kind() == RowKind.UPDATE_BEFORE
                        || deletes.isMarked(event))
                && !changeEvents.isRetraction(incoming)
                && !deletes.isIgnored(event);
    }

    /** How many columns overwrite because their strategy kept failing. */
    public int disabledStrategies() {
        return strategies.disabledCount();
    }

    private FoldResult apply(byte @Nullable [] stored, Event event, Problems problems) {
        if (expiry == null) {
            return fold(stored, event, problems);
        }
        if (changeEvents.isExpiry(event)) {
            return expiry.onAlarm(
                    event.key(), stored, changeEvents.noteOf(event).own().number(), problems);
        }
        return expiry.after(event, fold(expiry.before(event, stored, problems), event, problems));
    }

    private FoldResult fold(byte @Nullable [] stored, Event incoming, Problems problems) {
        Cells event = changeEvents.cellsOf(incoming);
        if (checks.isMalformed(event, problems)) {
            return problems.refused(stored);
        }
        RowKind kind = incoming.kind();
        Note note = changeEvents.noteOf(event);
        boolean byRow = note.own().is(Flag.BY_ROW);
        boolean marked = deletes.isMarked(event);
        if (kind != RowKind.INSERT && !byRow) {
            checkNoAmountIsTakenBack(incoming, note, event);
        }
        if (kind == RowKind.UPDATE_BEFORE || (kind == RowKind.DELETE && byRow)) {
            return retraction(stored, incoming, note.own(), event, problems);
        }
        boolean isDelete = kind == RowKind.DELETE || marked;
        if (isDelete && deletes.isIgnored(event)) {
            return problems.passed(Outcome.DELETE_IGNORED, stored);
        }
        boolean usable = !problems.hasError() && checks.isUsable(event, problems);
        byte[] row = withoutHiddenColumns(stored, kind, event);
        boolean isPlain =
                !byRow
                        && note.retracted() == null
                        && (row == null || !upserts.cellsOf(row).hasValue(layout.inputRows()));
        if (!usable && (isPlain || isDelete || !incoming.key().isWhole())) {
            return problems.refused(stored);
        }
        if (isDelete) {
            FoldResult result =
                    isPlain
                            ? problems.accepted(stored, deletes.apply(row, event, problems))
                            : changesOf(row, incoming, problems).delete(note, event);
            return required.check(stored, result, true, problems);
        }
        return isPlain
                ? upsert(row, event, problems)
                : changesOf(row, incoming, problems)
                        .upsert(
                                kind,
                                note,
                                event,
                                usable,
                                (current, cells) -> upsert(current, cells, problems));
    }

    private FoldResult retraction(
            byte @Nullable [] stored,
            Event incoming,
            InputRow input,
            Cells event,
            Problems problems) {
        boolean byRow = input.is(Flag.BY_ROW);
        boolean isWhole = incoming.key().isWhole() && !event.hasValue(layout.events().truncated());
        if (input.role() == InputRow.Role.SETTLE && stored != null) {
            return changesOf(stored, incoming, problems).settle(input, event);
        }
        // A row that its delete column marked was never live.
        if (!isWhole
                || deletes.isMarked(event)
                || (!byRow && (stored == null || deletes.isIgnored(event)))) {
            return problems.passed(Outcome.SKIPPED, stored);
        }
        return changesOf(stored, incoming, problems).open(incoming.kind(), input, event);
    }

    /** A retraction that acts by key cannot say what part of a sum its row was. */
    private void checkNoAmountIsTakenBack(Event incoming, Note note, Cells event) {
        InputRow paired = note.retracted();
        Cells retracted = paired == null ? event : changes.feeds().cells(paired);
        boolean takesBack =
                paired != null
                        || incoming.kind() == RowKind.UPDATE_BEFORE
                        || (incoming.kind() == RowKind.DELETE && !deletes.isIgnored(event));
        if (takesBack
                && !layout.spec().isStatement()
                && changes.feeds().sums.stream().anyMatch(retracted::hasValue)) {
            throw new FlinkRuntimeException(
                    String.format(
                            "A retraction at key %s has an amount for a sum, but the merge keeps no rows to take it from. Call updatingInput() on the specification, or send a delete with its key alone.",
                            keyText.of(incoming.key())));
        }
    }

    private byte @Nullable [] withoutHiddenColumns(
            byte @Nullable [] stored, RowKind kind, Cells event) {
        return stored != null && HiddenColumns.areIn(upserts.cellsOf(stored), layout)
                ? HiddenColumns.resolve(editor.edit(stored), layout, kind, event)
                : stored;
    }

    private FoldResult upsert(byte @Nullable [] stored, Cells sent, Problems problems) {
        Cells event = upserts.inItsTurn(stored, sent);
        FoldResult result =
                clauses.isEmpty()
                        ? upserts.apply(stored, event, problems)
                        : clauses.apply(stored, event, problems);
        return required.check(stored, result, false, problems);
    }

    private Changes changesOf(byte @Nullable [] stored, Event event, Problems problems) {
        return new Changes(changes, editor, stored, pages.apply(event.key()), problems);
    }

    private Problems problemsOf(Key key) {
        return new Problems(errorPolicy, keyText, key);
    }
}
