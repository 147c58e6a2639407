package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.mode.DeleteMode;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/** Takes the values of a retracted row out of the stored one. */
final class RetractedValues {

    private final RowLayout layout;
    private final RowEditor row;
    private final InputColumns columns;
    private final Groups groups;
    private final GroupVersions versions;
    private final Strategies strategies;
    private final Upserts upserts;

    /** Clauses may have stored anything, so under them no column is put back. */
    private final boolean hasClauses;

    private final BitSet restorable;

    /** The columns that hold the last row's value and nothing of earlier ones. */
    private final BitSet mirrored;

    RetractedValues(
            CheckedSpec spec,
            RowEditor row,
            InputColumns columns,
            Groups groups,
            Strategies strategies,
            Upserts upserts) {
        this.layout = new RowLayout(spec);
        this.row = row;
        this.columns = columns;
        this.groups = groups;
        this.versions = new GroupVersions(spec, strategies);
        this.strategies = strategies;
        this.upserts = upserts;
        this.hasClauses = !spec.clauses().isEmpty();
        this.restorable =
                InputColumns.where(
                        spec, c -> !hasClauses && spec.updates(c) && !columns.isSum(c.position()));
        this.mirrored =
                InputColumns.where(spec, c -> restorable.get(c.position()) && spec.takesNull(c));
    }

    /**
     * Subtracts what a retracted row added. A sum whose last contribution this was becomes NULL.
     *
     * @param taken the live row that the retraction equals, if any
     */
    byte[] subtract(
            byte[] stored,
            InputRow retraction,
            LiveRows.@Nullable Taken taken,
            LiveRows live,
            Problems problems) {
        Cells sent = columns.cells(retraction);
        Cells before = layout.edit(row, stored);
        for (int sum : columns.sumsIn(sent).stream().filter(before::hasValue).toArray()) {
            if (taken != null && !live.contributesTo(sum)) {
                row.clear(sum);
            } else if (taken == null || columns.wasAdded(columns.cells(taken.row()), sum)) {
                strategies.subtract(sum, sent.value(sum), row, problems);
            }
        }
        return row.build();
    }

    /** For a row that its feed has followed with another, which may supply fewer columns. */
    byte[] dropSuperseded(byte[] stored, InputRow retracted, LiveRows live, Problems problems) {
        BitSet stale =
                retracted.isByRow() && !retracted.isListed()
                        ? InputColumns.select(columns.supplied(retracted), mirrored::get)
                        : new BitSet();
        List<InputRow> left = live.withValues();
        for (Group family : groups.familiesOf(columns.cells(retracted))) {
            if (family.onDelete() == DeleteMode.CLEAR_FAMILIES
                    && left.stream().noneMatch(other -> writesTo(other, family))) {
                Arrays.stream(family.values()).forEach(stale::set);
            }
        }
        if (!left.isEmpty()) {
            stale.andNot(columns.supplied(left.get(left.size() - 1)));
        }
        return stale.isEmpty()
                ? stored
                : replay(clear(stored, stale), stale, left, other -> false, problems);
    }

    /** For a retraction that leaves its feed other rows. */
    byte[] showRemaining(byte[] stored, LiveRows.Taken taken, LiveRows live, Problems problems) {
        byte[] rebuilt =
                isShowing(stored, taken) ? rebuild(stored, taken.row(), live, problems) : stored;
        return dropSuperseded(rebuilt, taken.row(), live, problems);
    }

    /** Whether the stored row holds this row's values, and not those of a newer one of its feed. */
    private boolean isShowing(byte[] stored, LiveRows.Taken taken) {
        Cells retracted = columns.cells(taken.row());
        Cells current = layout.edit(row, stored);
        return columns.hasVersions()
                ? taken.row().count() == 1
                        && groups.of(retracted).stream()
                                .anyMatch(
                                        group ->
                                                group.eventVersion().length == 0
                                                        ? taken.wasLast()
                                                        : versions.objection(
                                                                        retracted, group, current)
                                                                == null)
                : taken.wasLast();
    }

    /** Builds the columns of a retracted row again from the rows that are still live. */
    private byte[] rebuild(byte[] stored, InputRow retracted, LiveRows live, Problems problems) {
        if (hasClauses || live.withValues().isEmpty()) {
            return stored;
        }
        BitSet stale = InputColumns.select(columns.supplied(retracted), restorable::get);
        layout.edit(row, clear(stored, stale));
        groups.of(columns.cells(retracted))
                .forEach(group -> Arrays.stream(group.storedVersion()).forEach(row::clear));
        return replay(
                row.build(),
                stale,
                live.withValues(),
                other -> !LiveRows.isInherited(other) && live.isOfFeed(other, retracted),
                problems);
    }

    /** Empties the columns that only mirrored a row whose feed has no other. */
    byte[] dropMirrored(byte[] stored, InputRow retracted) {
        return clear(stored, InputColumns.select(columns.supplied(retracted), mirrored::get));
    }

    private boolean writesTo(InputRow other, Group family) {
        Cells cells = columns.cells(other);
        return LiveRows.isInherited(other)
                ? cells.hasAnyValue(family.values())
                : groups.familiesOf(cells).contains(family);
    }

    private byte[] clear(byte[] stored, BitSet stale) {
        layout.edit(row, stored);
        layout.clear(row, stale.stream().toArray());
        return row.build();
    }

    /** Merges the stale columns of each row again, or all its columns. Sums are added as zero. */
    private byte[] replay(
            byte[] stored,
            BitSet stale,
            List<InputRow> rows,
            Predicate<InputRow> whole,
            Problems problems) {
        byte[] current = stored;
        for (InputRow other : rows) {
            boolean all = whole.test(other);
            if (all || columns.supplied(other).intersects(stale)) {
                Cells cells = columns.cells(other);
                InputRow part =
                        columns.cut(
                                other,
                                cells,
                                c ->
                                        (all || stale.get(c))
                                                && (!columns.isSum(c) || cells.hasValue(c)),
                                c -> true);
                current =
                        requireNonNull(
                                upserts.apply(current, columns.cells(part), problems.ignored())
                                        .row());
            }
        }
        return current;
    }
}
