package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.InputRow.Flag;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.Strategy;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/**
 * Tells which columns a row of an updating input speaks for. That set, its scope, is all that is
 * known of its feed, so feeds may be added and reordered between savepoints.
 */
final class Feeds {

    final BitSet values;
    final BitSet sums;

    /** The columns whose value is made of the parts that many rows bring. */
    final BitSet gathering;

    private final List<Group> groups;
    private final BitSet versions;
    private final int count;
    private final boolean allArePatches;
    private final CellWriter writer = new CellWriter();

    Feeds(RowLayout layout) {
        CheckedSpec spec = layout.spec();
        this.groups = layout.groups();
        this.count = layout.columnCount();
        this.allArePatches = spec.takesUpdatesAsPatches();
        this.values = where(spec, column -> column.is(Column.Role.VALUE));
        this.sums = where(spec, column -> column.mergesBy(Strategy::isSum));
        this.gathering = where(spec, column -> column.mergesBy(Strategy::gathers));
        this.versions =
                where(
                        spec,
                        c -> c.is(Column.Role.COMPARISON) || c.is(Column.Role.FAMILY_COMPARISON));
    }

    static BitSet where(CheckedSpec spec, Predicate<Column> test) {
        BitSet columns = new BitSet();
        spec.columns().stream().filter(test).forEach(column -> columns.set(column.position()));
        return columns;
    }

    static BitSet select(BitSet columns, IntPredicate test) {
        BitSet selected = (BitSet) columns.clone();
        for (int column = columns.nextSetBit(0);
                column >= 0;
                column = columns.nextSetBit(column + 1)) {
            if (!test.test(column)) {
                selected.clear(column);
            }
        }
        return selected;
    }

    Cells cells(InputRow row) {
        return row.cells(count);
    }

    /**
     * What a key remembers of an event: its versions, and a value or NULL in each column of its
     * scope.
     *
     * @param input describes the event's input
     */
    InputRow rowOf(InputRow input, Cells event) {
        return input.withColumns(cut(event, scopeOf(input, event)));
    }

    /** Whether the row merges like an event, so that what it brought outlasts its next version. */
    boolean isPatch(InputRow row) {
        return allArePatches || row.is(Flag.PATCH);
    }

    /** The scope of a row that a key remembers. */
    BitSet of(InputRow row) {
        return cells(row).suppliedAmong(values);
    }

    /** The columns of its scope in which the row is not NULL. */
    BitSet filled(InputRow row) {
        return select(values, cells(row)::hasValue);
    }

    /** Whether one row's columns include all of the other's, as those of its next version do. */
    boolean areOfOneFeed(InputRow a, InputRow b) {
        BitSet shared = of(a);
        BitSet other = of(b);
        int fewer = Math.min(shared.cardinality(), other.cardinality());
        shared.and(other);
        return shared.cardinality() == fewer;
    }

    /** The columns of a row that has this scope, and no values. */
    byte[] nullsIn(BitSet scope) {
        return cut(new Cells(count).pointTo(new byte[count]), scope);
    }

    byte[] cut(Cells source, BitSet scope) {
        writer.reset();
        for (int column = 0; column < count; column++) {
            if (scope.get(column) || (versions.get(column) && source.hasValue(column))) {
                writer.write(source.valueOrNull(column));
            } else {
                writer.writeAbsent();
            }
        }
        return writer.toByteArray();
    }

    private BitSet scopeOf(InputRow input, Cells event) {
        boolean listed = input.is(Flag.LISTED);
        boolean padded = input.is(Flag.PADDED);
        BitSet named =
                !listed
                        ? values
                        : (input.hasColumns() ? cells(input) : event).suppliedAmong(values);
        if (!padded && (listed || groups.size() == 1)) {
            return named;
        }
        // Only its values tell which of these columns the row is for.
        BitSet scope = new BitSet();
        Group loose = groups.get(groups.size() - 1);
        for (Group group : groups) {
            boolean whole =
                    event.hasAnyValue(group.values())
                            || (group.ownVersion() && event.hasAnyValue(group.eventVersion()));
            for (int column : group.values()) {
                scope.set(
                        column,
                        named.get(column)
                                && ((padded && group.equals(loose))
                                        ? event.hasValue(column)
                                        : whole));
            }
        }
        return scope;
    }
}
