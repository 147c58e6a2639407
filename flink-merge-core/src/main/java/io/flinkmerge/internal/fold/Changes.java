package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.InputRow.Role;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;

import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * Applies the changes of an updating input: keeps track of the rows that are live for a key, and
 * lets a retraction delete only when it takes back the last of its feed.
 *
 * <p>A {@code -U} alone changes nothing but is stored as open. Its {@code +U} makes it an update;
 * otherwise it is settled as a retraction, by the feed's next {@code +I} or after a wait.
 */
final class Changes {

    /** Merges an event into a row, or rejects it. */
    interface Step {
        FoldResult apply(byte @Nullable [] stored, Cells event);
    }

    /**
     * What follows if a retraction leaves its feed no row: a delete, or for a {@code -U} a hiding.
     */
    private record Removal(Cells event, boolean isDelete) {}

    private static final int MARKER_SIZE = 1 + InputRow.marker(Role.FROM_TARGET).length();

    private final RowLayout layout;
    private final RowEditor row;
    private final Groups groups;
    private final InputColumns columns;
    private final RetractedValues values;
    private final HiddenColumns hidden;
    private final Deletes deletes;
    private final EventChecks checks;
    private final long maxSize;

    Changes(
            CheckedSpec spec,
            RowEditor row,
            Groups groups,
            Strategies strategies,
            Upserts upserts,
            Deletes deletes) {
        this.layout = new RowLayout(spec);
        this.row = row;
        this.groups = groups;
        this.columns = new InputColumns(spec, groups);
        this.values = new RetractedValues(spec, row, columns, groups, strategies, upserts);
        this.hidden = new HiddenColumns(layout, row, new GroupVersions(spec, strategies), deletes);
        this.deletes = deletes;
        this.checks = new EventChecks(spec);
        this.maxSize = spec.maxRowSize().getBytes();
    }

    /** Whether an updating input has left anything in the row that a plain event must heed. */
    boolean concern(byte @Nullable [] stored) {
        if (stored == null) {
            return false;
        }
        // The cells stay found for the edit that follows.
        Cells cells = row.before().pointTo(stored);
        int list = layout.inputRows();
        return cells.hasValue(layout.hidden())
                || RowStatus.of(cells, layout) == RowStatus.RETRACTED
                || cells.start(list + 1) - cells.start(list) > MARKER_SIZE;
    }

    boolean hasOpenRetraction(byte[] stored) {
        return read(stored).has(Role.RETRACTED);
    }

    /** Stores a {@code -U}. Where deletes are ignored it has nothing to wait for. */
    FoldResult open(byte[] stored, InputRow input, Cells event, Problems problems) {
        InputRow retraction = columns.of(input.withRole(Role.RETRACTED), event);
        LiveRows live = read(stored, input);
        if (deletes.isIgnored(event)) {
            byte[] after =
                    input.isByRow()
                            ? values.subtract(stored, retraction, null, live, problems)
                            : stored;
            return after == stored
                    ? problems.passed(Outcome.SKIPPED, stored)
                    : problems.accepted(stored, after);
        }
        live.open(retraction);
        return problems.accepted(stored, write(stored, live, stored));
    }

    /** Applies the {@code -U} rows up to a time, for which no {@code +U} has come. */
    byte @Nullable [] settle(byte[] stored, long upTo, Problems problems) {
        LiveRows live = read(stored);
        return write(settle(stored, live, open -> open.time() <= upTo, problems), live, stored);
    }

    /**
     * Applies a {@code +I} or a {@code +U}.
     *
     * @param input describes the event; it holds the old row of a {@code +U} that was sent with its
     *     {@code -U}
     */
    FoldResult upsert(
            byte @Nullable [] stored,
            RowKind rowKind,
            InputRow input,
            Cells event,
            Step step,
            Problems problems) {
        InputRow added = columns.of(input.withRole(Role.LIVE), event);
        boolean tracked = input.isByRow() && !deletes.isIgnored(event);
        LiveRows live = tracked ? read(stored, input) : read(stored);
        InputRow replaced = rowKind == RowKind.UPDATE_AFTER ? replacedBy(added, input, live) : null;
        byte[] current = stored;
        if (current != null && rowKind == RowKind.INSERT) {
            current = settle(current, live, open -> isRetractionOf(open, added), problems);
        }
        if (current != null) {

            // Whatever becomes of a +U, it shows that the -U before it was no delete.
            if (rowKind == RowKind.UPDATE_AFTER && !(tracked && replaced != null)) {
                current = hidden.restore(current, event);
            }
            if (replaced != null && replaced.isByRow()) {
                current = takeReplaced(current, replaced, live, problems);
            }
            noteUntrackedSums(current, added, tracked, live);
        }
        byte[] reclaimed = current == null ? null : hidden.reclaim(current, event);
        FoldResult result = step.apply(reclaimed, tracked ? withoutNullSums(event) : event);
        boolean accepted = result.outcome().isAccepted();
        byte[] after = accepted ? result.row() : current;
        if (accepted && !exists(after)) {
            // A clause has deleted the row.
            live.clear();
        } else if (tracked && event.start(layout.columnCount()) <= maxSize) {
            track(added, reclaimed, result, live, problems);
            if (rowKind == RowKind.INSERT || replaced != null) {
                live.claimTargetRow(added);
            }
        }
        if (accepted && replaced != null && after != null && exists(after)) {
            LiveRows left = tracked ? live : new LiveRows(columns, List.of(added));
            after = values.dropSuperseded(after, replaced, left, problems);
        }
        Outcome outcome = accepted && after != stored ? Outcome.APPLIED : result.outcome();
        return problems.of(outcome, write(after, live, event.bytes()));
    }

    /**
     * Applies a {@code -D}, or an event that its delete column marks.
     *
     * @param input as for {@link #upsert}
     */
    FoldResult delete(
            byte[] stored, RowKind rowKind, InputRow input, Cells event, Problems problems) {
        InputRow sent = columns.of(input.withRole(Role.RETRACTED), event);
        LiveRows live = read(stored, input);
        InputRow replaced = rowKind == RowKind.UPDATE_AFTER ? replacedBy(sent, input, live) : null;
        Removal removal = new Removal(event, true);
        byte[] after;
        if (rowKind == RowKind.DELETE || replaced != null) {
            after = retract(stored, replaced == null ? sent : replaced, removal, live, problems);
        } else {
            live.dropFeedOf(sent);
            after = removeFeed(stored, sent, removal, live, problems);
        }
        return problems.of(problems.accepted(stored, after).outcome(), write(after, live, stored));
    }

    private byte @Nullable [] settle(
            byte[] stored, LiveRows live, Predicate<InputRow> which, Problems problems) {
        byte[] current = stored;
        for (InputRow open = live.close(which);
                open != null && current != null;
                open = live.close(which)) {
            current =
                    retract(current, open, new Removal(columns.cells(open), false), live, problems);
        }
        return current;
    }

    private byte @Nullable [] retract(
            byte[] stored, InputRow retraction, Removal removal, LiveRows live, Problems problems) {
        if (!retraction.isByRow()) {
            live.dropFeedOf(retraction);
            return removeFeed(stored, retraction, removal, live, problems);
        }
        boolean mayBeKeyOnly = removal.isDelete() && columns.filled(retraction).isEmpty();
        LiveRows.Taken taken = live.take(retraction, mayBeKeyOnly);
        byte[] current = values.subtract(stored, retraction, taken, live, problems);
        if (taken == null) {
            if (!mayBeKeyOnly && live.isPartOfSum(retraction)) {
                // It was added before the job knew the key, and others may have been too.
                return current;
            }
            live.dropFeedOf(retraction);
        } else if (live.hasFeedOf(taken.row())) {
            return exists(current) ? values.showRemaining(current, taken, live, problems) : current;
        } else if (deletes.clearsFamilies()
                && columns.supplied(retraction).isEmpty()
                && (live.has(Role.LIVE)
                        || layout.edit(row, current).hasAnyValue(layout.values()))) {
            // A row of NULLs names no family, yet it is not meant for the other feeds' ones.
            return current;
        }
        return removeFeed(current, retraction, removal, live, problems);
    }

    private byte @Nullable [] removeFeed(
            byte[] stored, InputRow retraction, Removal removal, LiveRows live, Problems problems) {
        Cells event = removal.event();
        boolean stale = hidden.isStale(stored, event);
        byte[] current =
                retraction.isByRow() && !stale ? values.dropMirrored(stored, retraction) : stored;
        byte[] after =
                removal.isDelete()
                        ? deletes.apply(current, event, problems)
                        : hidden.hide(current, event);
        if (stale || exists(after)) {
            return after;
        }
        if (live.has(Role.LIVE) && !deletes.clearedFamilies(event).isEmpty()) {
            // Another feed's row is live, though all its values are NULL.
            return exists(stored) ? withStatus(after, RowStatus.PRESENT, stored) : after;
        }
        live.clear();
        return after;
    }

    /** In a sum of rows a NULL adds nothing, and must not clear what the others added. */
    private Cells withoutNullSums(Cells event) {
        BitSet nulls = columns.nullSumsIn(event);
        if (nulls.isEmpty()) {
            return event;
        }
        RowEditor edited = new RowEditor(layout.columnCount()).edit(event.bytes());
        nulls.stream().forEach(sum -> edited.replace(sum).writeAbsent());
        return new Cells(layout.columnCount()).pointTo(edited.build());
    }

    private byte[] takeReplaced(
            byte[] stored, InputRow replaced, LiveRows live, Problems problems) {
        LiveRows.Taken taken = live.take(replaced, false);
        if (taken == null && !live.isPartOfSum(replaced)) {
            live.dropFeedOf(replaced);
        }
        return values.subtract(stored, replaced, taken, live, problems);
    }

    /** The {@code -U} that came with a {@code +U}, or else the open one that it closes. */
    private @Nullable InputRow replacedBy(InputRow added, InputRow input, LiveRows live) {
        if (input.hasColumns()) {
            return columns.of(input, columns.cells(input));
        }
        InputRow open = live.close(retraction -> isRetractionOf(retraction, added));
        // Without a list, an update may move a row's values from one family to another.
        return open != null || added.isListed() || !added.isByRow()
                ? open
                : live.close(retraction -> !retraction.isListed());
    }

    private boolean isRetractionOf(InputRow retraction, InputRow feed) {
        if (retraction.isByRow()) {
            return feed.isByRow() && columns.areOfOneFeed(retraction, feed);
        }
        List<Group> families = deletes.clearedFamilies(columns.cells(retraction));
        List<Group> written = groups.familiesOf(columns.cells(feed));
        return families.isEmpty() || written.isEmpty() || !Collections.disjoint(families, written);
    }

    /** A sum that also holds events of another kind of input must not go with the last live row. */
    private void noteUntrackedSums(byte[] stored, InputRow added, boolean tracked, LiveRows live) {
        Cells sent = columns.cells(added);
        BitSet sums = columns.sumsIn(sent);
        if (tracked && !sums.isEmpty()) {
            Cells before = layout.edit(row, stored);
            BitSet masked = HiddenColumns.in(before, layout);
            live.inheritSums(
                    sent,
                    InputColumns.select(
                            sums,
                            c -> before.hasValue(c) && !masked.get(c) && !live.contributesTo(c)));
        } else if (!sums.isEmpty() && live.has(Role.LIVE)) {
            live.inheritSums(sent, sums);
        }
    }

    /** Remembers a row, even a rejected one: its retraction must not be taken for another's. */
    private void track(
            InputRow added,
            byte @Nullable [] before,
            FoldResult result,
            LiveRows live,
            Problems problems) {
        InputRow kept = added;
        if (columns.hasSums(added)) {
            Cells old = new Cells(layout.columnCount()).pointTo(layout.edit(row, before).bytes());
            Cells now = layout.edit(row, result.row());
            boolean unharmed = problems.isEmpty() && result.outcome().isAccepted();
            kept =
                    columns.cut(
                            added,
                            columns.cells(added),
                            c -> true,
                            c -> unharmed || !InputColumns.equal(old, now, c));
        }
        live.add(kept, result.outcome().isAccepted());
        if (live.forgetBeyond(maxSize)) {
            problems.add(
                    checks.tooLarge(
                            "the key has so many live rows that the oldest are only counted, and cannot show again"));
        }
    }

    private LiveRows read(byte @Nullable [] stored) {
        return new LiveRows(
                columns, InputRow.read(layout.edit(row, stored).valueOrNull(layout.inputRows())));
    }

    /** The list, made ready for an input of the given kind to change. */
    private LiveRows read(byte @Nullable [] stored, InputRow input) {
        LiveRows live = read(stored);
        if (input.adopts() && exists(stored) && live.toCell() == null) {
            live.add(InputRow.of(Role.FROM_STATE, false, true), true);
        }
        if (input.isByRow()) {
            live.copyInherited(layout.edit(row, stored));
        }
        return live;
    }

    /** Puts the list into the row. A key with no row keeps its list in a tombstone. */
    private byte @Nullable [] write(byte @Nullable [] stored, LiveRows live, byte[] keySource) {
        Cell list = live.toCell();
        if (stored == null && list == null) {
            return null;
        }
        Cells cells =
                layout.edit(
                        row,
                        stored == null ? withStatus(null, RowStatus.TOMBSTONE, keySource) : stored);
        if (list == null && deletes.isWorthless(cells)) {
            return null;
        }
        row.set(layout.inputRows(), list);
        return row.build();
    }

    private byte[] withStatus(byte @Nullable [] stored, RowStatus status, byte[] keySource) {
        layout.edit(row, stored);
        row.copy(new Cells(layout.columnCount()).pointTo(keySource), layout.key(), layout.key());
        status.setIn(row, layout);
        return row.build();
    }

    private boolean exists(byte @Nullable [] stored) {
        return stored != null
                && RowStatus.of(layout.edit(row, stored), layout) == RowStatus.PRESENT;
    }
}
