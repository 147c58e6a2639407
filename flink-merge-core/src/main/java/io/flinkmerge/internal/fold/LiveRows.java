package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.InputRow.Role;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/** The input rows that one key remembers, oldest first, while one event changes them. */
final class LiveRows {

    private final InputColumns columns;
    private final List<InputRow> rows;

    LiveRows(InputColumns columns, List<InputRow> rows) {
        this.columns = columns;
        this.rows = rows;
    }

    static boolean isInherited(InputRow row) {
        return row.role() == Role.FROM_TARGET || row.role() == Role.FROM_STATE;
    }

    /** The rows that the stored values may come from. */
    List<InputRow> withValues() {
        return rows.stream()
                .filter(row -> row.role() != Role.RETRACTED && row.hasColumns())
                .toList();
    }

    boolean has(Role role) {
        return rows.stream().anyMatch(row -> row.role() == role);
    }

    /** Copies the columns of a row that was only marked as inherited, before events change them. */
    void copyInherited(Cells stored) {
        rows.replaceAll(
                row ->
                        isInherited(row) && !row.hasColumns()
                                ? columns.cut(row, stored, c -> true, c -> true)
                                : row);
    }

    /** Notes that these sums hold more than the live rows gave, so that they outlast them. */
    void inheritSums(Cells source, BitSet sums) {
        BitSet missing = (BitSet) sums.clone();
        withValues().stream()
                .filter(LiveRows::isInherited)
                .forEach(row -> missing.andNot(columns.sumsIn(columns.cells(row))));
        if (!missing.isEmpty()) {
            rows.add(
                    0,
                    columns.cut(
                            InputRow.of(Role.FROM_STATE, false, true),
                            source,
                            missing::get,
                            c -> true));
        }
    }

    boolean contributesTo(int sum) {
        return has(Role.FORGOTTEN)
                || withValues().stream().anyMatch(row -> columns.cells(row).hasValue(sum));
    }

    /** Adds a live row: last if the stored row took it, else first. Equal rows share an entry. */
    void add(InputRow row, boolean accepted) {
        int equal = lastLive(other -> Arrays.equals(other.columns(), row.columns()));
        InputRow counted = equal < 0 ? row : row.withCount(rows.remove(equal).count() + 1);
        rows.add(accepted ? rows.size() : Math.max(equal, 0), counted);
    }

    /** An input that starts again sends the target's rows a second time, and they are not two. */
    void claimTargetRow(InputRow inserted) {
        int found =
                lastIndex(row -> row.role() == Role.FROM_TARGET && equalsInherited(inserted, row));
        if (found >= 0 && !columns.hasSums(inserted)) {
            dropColumns(found, columns.scope(inserted));
        }
    }

    /** What a retraction took back, and whether its feed had sent nothing since. */
    record Taken(InputRow row, boolean wasLast) {}

    /**
     * Removes the row that a retraction equals; null if there is none.
     *
     * @param mayBeKeyOnly whether its NULLs may only mean that its source sends keys alone
     */
    @Nullable Taken take(InputRow retraction, boolean mayBeKeyOnly) {
        int live = indexOfLive(retraction);
        if (live >= 0) {
            InputRow row = rows.get(live);
            boolean wasLast = row.count() == 1 && live == lastIndex(other -> isOfFeed(other, row));
            decrement(live);
            return new Taken(row, wasLast);
        }
        int inherited =
                lastIndex(
                        row ->
                                isInherited(row)
                                        && equalsInherited(retraction, row)
                                        && (!mayBeKeyOnly || columns.filled(row).isEmpty()));
        if (inherited >= 0 && !isPartOfSum(retraction)) {
            dropColumns(inherited, columns.scope(retraction));
            return new Taken(retraction, false);
        }
        int forgotten = lastIndex(row -> row.role() == Role.FORGOTTEN);
        if (forgotten >= 0 && !mayBeKeyOnly) {
            decrement(forgotten);
            return new Taken(
                    columns.cut(retraction, columns.cells(retraction), c -> true, c -> true),
                    false);
        }
        return null;
    }

    /** Whether the row may be one of many that make up a sum. One that added NULL may be too. */
    boolean isPartOfSum(InputRow row) {
        return columns.hasSums(row) || hasInheritedSumOf(row);
    }

    /** Whether a row of the same feed is left. */
    boolean hasFeedOf(InputRow row) {
        return has(Role.FORGOTTEN) || lastIndex(other -> isOfFeed(other, row)) >= 0;
    }

    boolean isOfFeed(InputRow row, InputRow feed) {
        if (isInherited(row) && row.hasColumns()) {
            BitSet filled = columns.filled(row);
            return filled.isEmpty() || filled.intersects(columns.scope(feed));
        }
        return row.role() == Role.LIVE && columns.areOfOneFeed(row, feed);
    }

    /** For a retraction that acts by key. */
    void dropFeedOf(InputRow retraction) {
        for (int i = rows.size() - 1; i >= 0; i--) {
            if (isInherited(rows.get(i)) && rows.get(i).hasColumns()) {
                dropColumns(i, columns.scope(retraction));
            } else if (isOfFeed(rows.get(i), retraction)) {
                rows.remove(i);
            }
        }
    }

    void clear() {
        rows.clear();
    }

    void open(InputRow retraction) {
        rows.add(retraction);
    }

    /** Removes the oldest open {@code -U} that passes the test; null if none does. */
    @Nullable InputRow close(Predicate<InputRow> test) {
        for (int i = 0; i < rows.size(); i++) {
            if (rows.get(i).role() == Role.RETRACTED && test.test(rows.get(i))) {
                return rows.remove(i);
            }
        }
        return null;
    }

    /** Keeps only the count of the oldest rows while the rest are larger than the limit. */
    boolean forgetBeyond(long limit) {
        long size = rows.stream().mapToLong(row -> row.columns().length).sum();
        long forgotten = 0;
        for (int i = 0; i < rows.size() - 1 && size > limit; i++) {
            if (rows.get(i).role() == Role.LIVE) {
                InputRow oldest = rows.remove(i--);
                size -= oldest.columns().length;
                forgotten += oldest.count();
            }
        }
        if (forgotten > 0) {
            int earlier = lastIndex(row -> row.role() == Role.FORGOTTEN);
            long total = forgotten + (earlier < 0 ? 0 : rows.remove(earlier).count());
            rows.add(0, InputRow.of(Role.FORGOTTEN, false, true).withCount(total));
        }
        return forgotten > 0;
    }

    @Nullable Cell toCell() {
        return InputRow.write(rows);
    }

    private int indexOfLive(InputRow retraction) {
        int found = lastLive(row -> Arrays.equals(row.columns(), retraction.columns()));
        if (found >= 0 || !columns.hasSums(retraction)) {
            return found;
        }
        found = lastLive(row -> columns.retracts(retraction, row));
        if (found >= 0 || has(Role.FORGOTTEN) || hasInheritedSumOf(retraction)) {
            return found;
        }
        // To act by key would destroy what the others added, so it stands for one of them.
        BitSet sums = columns.sumsIn(columns.cells(retraction));
        return lastLive(row -> columns.sumsIn(columns.cells(row)).equals(sums));
    }

    private boolean hasInheritedSumOf(InputRow feed) {
        return withValues().stream()
                .filter(LiveRows::isInherited)
                .anyMatch(
                        row -> columns.sumsIn(columns.cells(row)).intersects(columns.scope(feed)));
    }

    private boolean equalsInherited(InputRow sent, InputRow inherited) {
        return inherited.hasColumns()
                && columns.supplied(sent).stream()
                        .allMatch(
                                c ->
                                        InputColumns.equal(
                                                columns.cells(sent), columns.cells(inherited), c));
    }

    private void dropColumns(int index, BitSet dropped) {
        InputRow row = rows.get(index);
        InputRow rest = columns.cut(row, columns.cells(row), c -> !dropped.get(c), c -> false);
        if (columns.filled(rest).isEmpty()) {
            rows.remove(index);
        } else {
            rows.set(index, rest);
        }
    }

    private void decrement(int index) {
        InputRow row = rows.get(index);
        if (row.count() == 1) {
            rows.remove(index);
        } else {
            rows.set(index, row.withCount(row.count() - 1));
        }
    }

    private int lastLive(Predicate<InputRow> test) {
        return lastIndex(row -> row.role() == Role.LIVE && test.test(row));
    }

    private int lastIndex(Predicate<InputRow> test) {
        int index = rows.size() - 1;
        while (index >= 0 && !test.test(rows.get(index))) {
            index--;
        }
        return index;
    }
}
