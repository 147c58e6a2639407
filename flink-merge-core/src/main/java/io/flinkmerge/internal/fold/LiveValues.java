package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.LiveRows.Taken;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.strategy.Strategy;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.table.types.logical.LogicalTypeFamily;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;

/**
 * Brings a stored row up to date with its live rows. A column's value is its start, merged with the
 * fold of those rows. The start is not stored: it is what is left when the old fold is withdrawn.
 * So it takes in whatever plain events or other writers have done to the column meanwhile.
 */
final class LiveValues {

    /** What a retraction does to the columns of its scope. */
    enum Effect {
        /** Its amounts leave the sums, and its other values stay. */
        SUBTRACT,

        /** Its values leave. */
        WITHDRAW,

        /** Its values leave, and so does the start, unless other rows may have made that. */
        VACATE
    }

    /** The fold of the live rows before a change, and after it. */
    record Shift(Cells before, Cells after) {}

    private static final Problem NEWER_START =
            new Problem(
                    RejectReason.STALE,
                    "a newer version, from the target or another input, is stored");

    private final RowLayout layout;
    private final RowEditor row;
    private final Feeds feeds;
    private final LiveFold fold;
    private final BitSet updatable;
    private final BitSet mirrored;
    private final int[] merging;

    LiveValues(RowLayout layout, Feeds feeds, LiveFold fold) {
        CheckedSpec spec = layout.spec();
        this.layout = layout;
        this.row = layout.newEditor();
        this.feeds = feeds;
        this.fold = fold;
        this.merging = feeds.values.stream().filter(column -> !fold.overwrites(column)).toArray();

        // Clauses may have stored anything, so under them no value is taken back.
        this.updatable = Feeds.where(spec, c -> spec.updates(c) && spec.clauses().isEmpty());
        this.mirrored = Feeds.where(spec, c -> c.mergesBy(Strategy::takesNull));
    }

    /** The row with a new live row in it. It is yet to be marked as present. */
    byte[] add(
            byte @Nullable [] stored,
            boolean exists,
            InputRow added,
            Shift shift,
            LiveRows live,
            Problems problems) {
        Cells shown = layout.edit(row, stored);
        Cells sent = feeds.cells(added);
        BitSet columns = columnsOf(added, shown, shift, problems);
        for (int column = columns.nextSetBit(0);
                column >= 0;
                column = columns.nextSetBit(column + 1)) {
            if (updatable.get(column) || !exists) {
                Cell start = startOf(column, shown, shift, live, problems);
                set(
                        column,
                        withoutErased(column, start, sent.valueOrNull(column), problems),
                        shift,
                        problems);
            }
        }
        for (Group group : layout.groups()) {
            if (!group.ownVersion() && sent.suppliesAny(group.values())) {
                row.copy(sent, group.eventVersion(), group.storedVersion());
            }
        }
        setVersions(shown, shift);
        return row.build();
    }

    /** The row without one that was taken back. */
    byte[] remove(
            byte[] stored,
            Taken taken,
            Effect effect,
            Shift shift,
            LiveRows live,
            Problems problems) {
        Cells shown = layout.edit(row, stored);
        Cells fromStart = taken.fromStart();
        boolean isPatch = feeds.isPatch(taken.row());
        // Such a patch leaves out a NULL, which would have emptied these columns.
        boolean omitsNulls =
                isPatch
                        && !taken.row().is(InputRow.Flag.LISTED)
                        && !taken.row().is(InputRow.Flag.PATCH);
        BitSet columns = columnsOf(taken.row(), shown, shift, problems);
        for (int column = columns.nextSetBit(0);
                column >= 0;
                column = columns.nextSetBit(column + 1)) {
            boolean isLast = effect == Effect.VACATE && !shift.after().isSupplied(column);
            boolean isSum = feeds.sums.get(column);
            if (isLast && (taken.byKey() || !feeds.gathering.get(column) || (isPatch && !isSum))) {
                layout.overwrite(row, column, null);
            } else if (updatable.get(column)
                    && fold.canWithdraw(column)
                    && (effect != Effect.SUBTRACT
                            || isSum
                            || (omitsNulls && mirrored.get(column)))) {
                Cell start = startOf(column, shown, shift, live, problems);
                if (start != null && fromStart != null && fromStart.hasValue(column)) {
                    start = withdraw(column, start, fromStart.value(column), live, problems);
                }
                set(column, start, shift, problems);
            }
        }
        if (effect != Effect.SUBTRACT) {
            setVersions(shown, shift);
        }
        return row.build();
    }

    /** Reports the values of a row that their strategies would not take. */
    void check(byte @Nullable [] stored, InputRow added, Problems problems) {
        Cells shown = layout.edit(row, stored);
        for (int column : merging) {
            if (feeds.cells(added).hasValue(column)) {
                // Only a number can be at fault because of the value that it meets.
                boolean isNumber =
                        layout.layout().slots().get(column).type().is(LogicalTypeFamily.NUMERIC);
                fold.merge(
                        column,
                        isNumber ? shown.valueOrNull(column) : null,
                        feeds.cells(added).value(column),
                        problems);
            }
        }
    }

    /** The row's scope, but for the columns that hold a newer value from elsewhere. */
    private BitSet columnsOf(InputRow sent, Cells shown, Shift shift, Problems problems) {
        BitSet scope = feeds.of(sent);
        Cells cells = feeds.cells(sent);
        for (LiveOrder order : fold.orders()) {
            if (!cells.hasAnyValue(order.version)
                    || order.compareVersions(cells, shown) >= 0
                    || order.compareVersions(shift.before(), shown) >= 0) {
                continue;
            }
            for (int column : order.values) {
                if (scope.get(column)
                        && !feeds.gathering.get(column)
                        && hasStart(column, shown, shift.before())) {
                    scope.clear(column);
                    problems.add(NEWER_START);
                }
            }
        }
        return scope;
    }

    private @Nullable Cell startOf(
            int column, Cells shown, Shift shift, LiveRows live, Problems problems) {
        Cell value = shown.valueOrNull(column);
        Cell old = shift.before().valueOrNull(column);
        if (value == null
                || fold.overwrites(column)
                || (Cell.same(value, old) && !live.startsWithSum(column))) {
            return null;
        }
        return old == null ? value : withdraw(column, value, old, live, problems);
    }

    /**
     * Takes from the start what this row's patch removes, since the fold of the live rows does not
     * show that.
     */
    private @Nullable Cell withoutErased(
            int column, @Nullable Cell start, @Nullable Cell sent, Problems problems) {
        if (start == null || sent == null || !fold.erases(column, sent)) {
            return start;
        }
        Cell patched = fold.merge(column, start, sent, problems);
        Cell own = fold.merge(column, null, sent, problems);
        return patched == null || own == null
                ? patched
                : fold.withdraw(column, patched, own, problems);
    }

    /** A sum goes with its last amount, unless it began with one from elsewhere. */
    private @Nullable Cell withdraw(
            int column, Cell value, Cell part, LiveRows live, Problems problems) {
        Cell rest = fold.withdraw(column, value, part, problems);
        return feeds.sums.get(column) && Cell.same(rest, Cell.ZERO) && !live.startsWithSum(column)
                ? null
                : rest;
    }

    private void set(int column, @Nullable Cell start, Shift shift, Problems problems) {
        Cell folded = shift.after().valueOrNull(column);
        layout.replace(
                row,
                column,
                start == null
                        ? folded
                        : folded == null ? start : fold.merge(column, start, folded, problems));
    }

    /** The row shows its newest live row's version, unless values from elsewhere are newer. */
    private void setVersions(Cells shown, Shift shift) {
        for (LiveOrder order : fold.orders()) {
            boolean fromElsewhere =
                    order.compareVersions(shown, shift.before()) > 0
                            && order.compareVersions(shown, shift.after()) > 0
                            && Arrays.stream(order.values)
                                    .anyMatch(c -> hasStart(c, shown, shift.before()));
            boolean stays = fromElsewhere || !shift.after().hasAnyValue(order.version);
            row.copy(stays ? shown : shift.after(), order.version, order.version);
        }
    }

    private static boolean hasStart(int column, Cells shown, Cells summary) {
        return shown.hasValue(column)
                && !Cell.same(shown.value(column), summary.valueOrNull(column));
    }
}
