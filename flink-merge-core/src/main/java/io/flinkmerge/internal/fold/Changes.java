package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.fold.LiveRows.Taken;
import io.flinkmerge.internal.fold.LiveValues.Effect;
import io.flinkmerge.internal.fold.LiveValues.Shift;
import io.flinkmerge.internal.row.ChangeEvents.Note;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.InputRow.Flag;
import io.flinkmerge.internal.row.InputRow.Role;
import io.flinkmerge.internal.row.RowLayout;

import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/**
 * Applies one change of an updating input to its key, whose row is the fold of its live rows.
 *
 * <table>
 *   <caption>What a change does</caption>
 *   <tr><td>A retraction<td>Nothing yet. It is open, in place of any that its feed had open.
 *   <tr><td>A row<td>It becomes live, in one step with taking back what its feed has open.
 *   <tr><td>A settlement<td>Takes back what is open. A feed that has no row left loses its columns,
 *       and the key's row goes when nothing is left.
 * </table>
 */
final class Changes {

    /** Merges the event into a row as a plain one would be. */
    interface Step {
        FoldResult apply(byte @Nullable [] stored, Cells event);
    }

    /** The parts of the fold that every change works with. */
    record Parts(
            RowLayout layout,
            Feeds feeds,
            LiveFold fold,
            LiveValues values,
            Upserts upserts,
            Deletes deletes,
            RequiredColumns required) {}

    private final Parts parts;
    private final RowLayout layout;
    private final Feeds feeds;
    private final Deletes deletes;
    private final RowEditor editor;
    private final Problems problems;
    private final byte @Nullable [] stored;
    private final LiveRows live;
    private byte @Nullable [] row;

    Changes(
            Parts parts,
            RowEditor editor,
            byte @Nullable [] stored,
            Pages pages,
            Problems problems) {
        this.parts = parts;
        this.layout = parts.layout();
        this.feeds = parts.feeds();
        this.deletes = parts.deletes();
        this.editor = editor;
        this.problems = problems;
        this.stored = stored;
        this.row = stored;
        Cells cells = layout.edit(editor, stored);
        this.live =
                new LiveRows(
                        InputRow.read(cells.valueOrNull(layout.inputRows())),
                        exists() ? cells : null,
                        feeds,
                        parts.fold(),
                        pages,
                        problems);
    }

    /** For a {@code -U}, and for a {@code -D} that is matched by row. */
    FoldResult open(RowKind kind, InputRow input, Cells event) {
        InputRow retraction = retractionOf(input.with(Flag.DELETED, kind == RowKind.DELETE), event);
        closeAll(open -> isOfFeed(open, retraction));
        live.open(retraction);
        boolean ignored = kind == RowKind.DELETE && deletes.isIgnored(event);
        return finish(ignored ? Outcome.DELETE_IGNORED : Outcome.APPLIED, event);
    }

    /** Takes back the retractions that came up to a time, or only the deletes among them. */
    FoldResult settle(InputRow settlement, Cells event) {
        closeAll(
                open ->
                        open.number() <= settlement.number()
                                && (open.is(Flag.DELETED) || !settlement.is(Flag.DELETED)));
        return finish(Outcome.APPLIED, event);
    }

    /** For a delete that acts by key: a plain one, or a row that its delete column marks. */
    FoldResult delete(Note note, Cells event) {
        InputRow sent = feeds.rowOf(note.own(), event);
        live.close(open -> isOfFeed(open, sent));
        if (sent.is(Flag.BY_ROW)) {
            live.takeFeed(sent);
        }
        remove(event);
        return finish(Outcome.APPLIED, event);
    }

    /**
     * For a {@code +I} or a {@code +U}.
     *
     * @param usable false if the event is rejected whatever row it meets
     */
    FoldResult upsert(RowKind kind, Note note, Cells event, boolean usable, Step step) {
        InputRow added = feeds.rowOf(note.own(), event);
        InputRow replaced = replacedBy(added, note);
        if (!added.is(Flag.BY_ROW)) {
            if (replaced != null && row != null && kind == RowKind.INSERT) {
                // It may be another producer's, so no more than the retracted columns start anew.
                layout.edit(editor, row);
                layout.clear(editor, feeds.of(replaced).stream().toArray());
                row = editor.build();
            }
            FoldResult result = usable ? step.apply(row, event) : problems.refused(row);
            row = result.row();
            live.setMadeTheRow(live.madeTheRow() && !result.outcome().isAccepted());
            return finish(result.outcome(), event);
        }
        byte[] met = row;
        Taken taken = null;
        Shift shift = null;
        if (replaced != null && met != null) {
            Cells before = live.summary();
            taken = live.take(replaced);
            shift = new Shift(before, live.summary());
            Effect effect = Effect.WITHDRAW;
            if (feeds.isPatch(added)) {
                boolean isUpdate = kind == RowKind.UPDATE_AFTER && !replaced.is(Flag.DELETED);
                effect = isUpdate || deletes.isIgnored(event) ? Effect.SUBTRACT : effectOf(taken);
            }
            row = parts.values().remove(met, taken, effect, shift, live, problems);
        }
        FoldResult result =
                !usable
                        ? problems.refused(row)
                        : feeds.isPatch(added) ? patch(added, event, step) : add(added, event);
        if (result.outcome().isAccepted()) {
            row = result.row();
            return finish(Outcome.APPLIED, event);
        }
        // The row stays as it was, but for the amounts that were taken back.
        if (met != null && taken != null && shift != null && row != met) {
            row =
                    parts.values()
                            .remove(met, taken, Effect.SUBTRACT, shift, live, problems.ignored());
        }
        live.add(added.with(Flag.REJECTED, true));
        return finish(result.outcome(), event);
    }

    private FoldResult add(InputRow added, Cells event) {
        Cells before = live.summary();

        parts.values().check(row, added, problems);
        if (!parts.upserts().admitsLiveRow(feeds.cells(added), problems) || problems.hasError()) {
            return problems.refused(row);
        }
        InputRow entry = live.add(added);
        boolean exists = exists();
        byte[] values =
                parts.values()
                        .add(row, exists, added, new Shift(before, live.summary()), live, problems);
        FoldResult result =
                parts.required()
                        .check(
                                stored,
                                parts.upserts().commitLiveRow(row, values, event, problems),
                                false,
                                problems);
        if (!result.outcome().isAccepted()) {
            live.remove(entry);
        } else if (!exists) {
            live.setMadeTheRow(true);
        }
        return result;
    }

    private FoldResult patch(InputRow added, Cells event, Step step) {
        // In a sum of rows a NULL adds nothing, and must not clear what the others added.
        RowEditor patch = new RowEditor(layout.columnCount()).edit(event.bytes());
        feeds.sums.stream()
                .filter(sum -> !event.hasValue(sum))
                .forEach(sum -> patch.replace(sum).writeAbsent());
        FoldResult result = step.apply(row, new Cells(layout.columnCount()).pointTo(patch.build()));
        if (result.outcome().isAccepted()) {
            row = result.row();
            if (exists()) {
                live.add(added.with(Flag.REJECTED, problems.hasError()));
            } else {
                // A clause has deleted the row.
                live.clear();
            }
        }
        return result;
    }

    /** The retraction that came with a row, or else the one that its feed has open. */
    private @Nullable InputRow replacedBy(InputRow added, Note note) {
        InputRow sent = note.retracted();
        return sent == null
                ? live.close(open -> isOfFeed(open, added))
                : retractionOf(sent.withColumns(note.own().columns()), feeds.cells(sent));
    }

    private void closeAll(Predicate<InputRow> which) {
        for (InputRow open = live.close(which); open != null; open = live.close(which)) {
            retract(open);
        }
    }

    /** Applies a retraction that has stayed alone. */
    private void retract(InputRow retraction) {
        Cells event = feeds.cells(retraction);
        boolean ignored = deletes.isIgnored(event);
        if (row == null || !retraction.is(Flag.BY_ROW)) {
            if (row != null && !ignored) {
                remove(event);
            }
            return;
        }
        Cells before = live.summary();
        Taken taken = live.take(retraction);
        if ((ignored && retraction.is(Flag.DELETED)) || !exists()) {
            return;
        }

        Effect effect = ignored ? Effect.SUBTRACT : effectOf(taken);
        row =
                parts.values()
                        .remove(
                                row,
                                taken,
                                effect,
                                new Shift(before, live.summary()),
                                live,
                                problems);
        Cells left = layout.edit(editor, row);
        BitSet scope = feeds.of(taken.row());
        boolean ends = live.isEmpty() && live.madeTheRow();
        if (effect != Effect.VACATE
                || (!ends
                        && scope.stream()
                                .anyMatch(
                                        c -> left.hasValue(c) && !live.summary().isSupplied(c)))) {
            return;
        }
        if (deletes.hasStatedPolicy(event) && !scope.isEmpty()) {
            remove(event);
        } else if (live.isEmpty()
                && (ends || deletes.leavesNothing() || !left.hasAnyValue(layout.values()))) {
            row = deletes.removeRow(row, problems);
        }
    }

    /** Applies the delete policy. */
    private void remove(Cells event) {
        byte[] before = row;
        boolean existed = exists();
        row = deletes.apply(row, event, problems);
        if (exists() || !existed) {
            return;
        }
        if (live.isEmpty() || deletes.clearedFamilies(event).isEmpty()) {
            live.clear();
        } else {
            // Another feed's row is live, though all its values are NULL.
            row = withStatus(RowStatus.PRESENT, requireNonNull(before));
        }
    }

    private Effect effectOf(Taken taken) {
        if (!live.hasFeedOf(taken.row())) {
            return Effect.VACATE;
        }
        // A patch that a newer one has followed has done its work.
        return feeds.isPatch(taken.row()) && !taken.wasNewest() && !taken.row().is(Flag.DELETED)
                ? Effect.SUBTRACT
                : Effect.WITHDRAW;
    }

    private InputRow retractionOf(InputRow input, Cells event) {
        InputRow retraction = input.withRole(Role.RETRACTED);
        return input.is(Flag.BY_ROW)
                ? feeds.rowOf(retraction, event)
                : retraction.withColumns(feeds.cut(event, event.suppliedAmong(feeds.values)));
    }

    private boolean isOfFeed(InputRow open, InputRow other) {
        if (open.is(Flag.BY_ROW) || other.is(Flag.BY_ROW)) {
            return open.is(Flag.BY_ROW) && other.is(Flag.BY_ROW) && feeds.areOfOneFeed(open, other);
        }
        List<Group> families = deletes.clearedFamilies(feeds.cells(open));
        List<Group> others = deletes.clearedFamilies(feeds.cells(other));
        return families.isEmpty() || others.isEmpty() || !Collections.disjoint(families, others);
    }

    /** Puts the entries into the row. A key with no row keeps them in a tombstone. */
    private FoldResult finish(Outcome outcome, Cells event) {
        Cell entries = live.toCell();
        if (row == null && entries != null) {
            row = withStatus(RowStatus.TOMBSTONE, stored == null ? event.bytes() : stored);
        }
        if (row != null) {
            boolean worthless = deletes.isWorthless(layout.edit(editor, row));
            editor.set(layout.inputRows(), entries);
            row = entries == null && worthless ? null : editor.build();
        }
        if (Arrays.equals(row, stored)) {
            return problems.passed(
                    outcome == Outcome.APPLIED ? Outcome.UNCHANGED : outcome, stored);
        }
        return problems.of(outcome == Outcome.UNCHANGED ? Outcome.APPLIED : outcome, row);
    }

    private byte[] withStatus(RowStatus status, byte[] keySource) {
        layout.edit(editor, row);
        editor.copy(new Cells(layout.columnCount()).pointTo(keySource), layout.key(), layout.key());
        status.setIn(editor, layout);
        return editor.build();
    }

    private boolean exists() {
        return row != null && RowStatus.of(layout.cellsOf(row), layout) == RowStatus.PRESENT;
    }
}
