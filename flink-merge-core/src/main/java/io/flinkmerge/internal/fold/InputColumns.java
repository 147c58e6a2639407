package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.spec.Column.Role;
import io.flinkmerge.internal.strategy.Strategy;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** Compares and cuts the columns of input rows. */
final class InputColumns {

    private final Groups groups;
    private final int count;
    private final BitSet values;
    private final BitSet versions;
    private final BitSet sums;
    private final CellWriter writer = new CellWriter();

    InputColumns(CheckedSpec spec, Groups groups) {
        this.groups = groups;
        this.count = spec.columns().size();
        this.values = where(spec, column -> column.is(Role.VALUE));
        this.versions =
                where(
                        spec,
                        column -> column.is(Role.COMPARISON) || column.is(Role.FAMILY_COMPARISON));
        this.sums = where(spec, column -> column.mergesBy(Strategy::hasInverse));
    }

    static BitSet where(CheckedSpec spec, Predicate<Column> test) {
        BitSet columns = new BitSet();
        spec.columns().stream().filter(test).forEach(column -> columns.set(column.position()));
        return columns;
    }

    Cells cells(InputRow row) {
        return row.cells(count);
    }

    boolean isSum(int column) {
        return sums.get(column);
    }

    boolean hasVersions() {
        return !versions.isEmpty();
    }

    /**
     * The values and versions of an event. Its key and its event columns do not tell rows apart.
     */
    InputRow of(InputRow input, Cells event) {
        return cut(input, event, values::get, column -> false);
    }

    /** The row with no other value columns than these, and with zero in those sums. */
    InputRow cut(InputRow input, Cells source, IntPredicate kept, IntPredicate zeroed) {
        writer.reset();
        for (int column = 0; column < count; column++) {
            if (!source.isSupplied(column)
                    || !(versions.get(column) || (values.get(column) && kept.test(column)))) {
                writer.writeAbsent();
            } else if (sums.get(column) && source.hasValue(column) && zeroed.test(column)) {
                writer.write(Cell.ZERO);
            } else {
                writer.write(source.valueOrNull(column));
            }
        }
        return input.withColumns(writer.toByteArray());
    }

    /** The value columns that the row supplies. */
    BitSet supplied(InputRow row) {
        return select(values, cells(row)::isSupplied);
    }

    /** The value columns in which the row is not NULL. */
    BitSet filled(InputRow row) {
        return select(values, cells(row)::hasValue);
    }

    /** The sums in which these cells are not NULL. */
    BitSet sumsIn(Cells cells) {
        return select(sums, cells::hasValue);
    }

    boolean hasSums(InputRow row) {
        return !sums.isEmpty() && !sumsIn(cells(row)).isEmpty();
    }

    BitSet nullSumsIn(Cells cells) {
        return select(sums, sum -> cells.isSupplied(sum) && !cells.hasValue(sum));
    }

    /** The value columns that the row's input writes, as far as the row tells. */
    BitSet scope(InputRow row) {
        if (row.isListed()) {
            return supplied(row);
        }
        BitSet scope = new BitSet();
        groups.of(cells(row)).forEach(group -> Arrays.stream(group.values()).forEach(scope::set));
        return scope;
    }

    /** Whether one row could be the other's successor, and not a row of another feed. */
    boolean areOfOneFeed(InputRow a, InputRow b) {
        if (a.isListed() != b.isListed()) {
            return false;
        }
        BitSet left = supplied(a);
        BitSet right = supplied(b);
        if (a.isListed()) {
            return contains(left, right) || contains(right, left);
        }
        return left.isEmpty()
                || right.isEmpty()
                || !Collections.disjoint(groups.of(cells(a)), groups.of(cells(b)));
    }

    /**
     * Whether a retraction equals a live row. A sum that was added is kept as zero, and equals any.
     */
    boolean retracts(InputRow retraction, InputRow live) {
        Cells sent = cells(retraction);
        Cells kept = cells(live);
        for (int column = 0; column < count; column++) {
            if (!equal(sent, kept, column) && !(wasAdded(kept, column) && sent.hasValue(column))) {
                return false;
            }
        }
        return true;
    }

    boolean wasAdded(Cells live, int column) {
        return sums.get(column) && Cell.same(live.valueOrNull(column), Cell.ZERO);
    }

    static boolean equal(Cells a, Cells b, int column) {
        return Arrays.equals(
                a.bytes(),
                a.start(column),
                a.start(column + 1),
                b.bytes(),
                b.start(column),
                b.start(column + 1));
    }

    static BitSet select(BitSet columns, IntPredicate test) {
        BitSet selected = new BitSet();
        for (int column = columns.nextSetBit(0);
                column >= 0;
                column = columns.nextSetBit(column + 1)) {
            selected.set(column, test.test(column));
        }
        return selected;
    }

    private static boolean contains(BitSet all, BitSet some) {
        return select(some, all::get).equals(some);
    }
}
