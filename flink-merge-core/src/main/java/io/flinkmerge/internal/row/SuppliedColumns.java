package io.flinkmerge.internal.row;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.spec.Column.Role;
import io.flinkmerge.internal.strategy.Strategy;

import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Decides which columns an event supplies. The result is reused from event to event. */
final class SuppliedColumns {

    private static final int NONE = -1;

    private final Map<String, Integer> positions = new HashMap<>();
    private final int suppliedColumn;
    private final List<Group> familiesWithVersion;

    /** Keys, table versions and event-only columns count whenever they have a value. */
    private final int[] implicit;

    /** The columns whose NULL counts although nothing names it. */
    private final boolean[] forced;

    private final boolean[] supplied;
    private final Set<String> unknown = new LinkedHashSet<>();

    SuppliedColumns(CheckedSpec spec) {
        List<Column> columns = spec.columns();
        suppliedColumn = spec.suppliedColumn().map(Column::position).orElse(NONE);
        familiesWithVersion =
                new RowLayout(spec).groups().stream().filter(Group::ownVersion).toList();
        implicit =
                RowLayout.positions(
                        columns.stream()
                                .filter(c -> !c.is(Role.VALUE) && !c.is(Role.FAMILY_COMPARISON))
                                .toList());
        forced = new boolean[columns.size()];
        supplied = new boolean[columns.size()];
        for (Column column : columns) {
            positions.put(column.name(), column.position());
            forced[column.position()] =
                    spec.families().isEmpty() && column.mergesBy(Strategy::takesNull);
        }
    }

    /**
     * For each column, whether the row supplies it.
     *
     * @param named the INSERT's column list or a named row's fields; null if there is neither
     */
    boolean[] of(RowData row, @Nullable Collection<String> named) {
        unknown.clear();
        if (suppliedColumn != NONE && !row.isNullAt(suppliedColumn)) {
            byName(row, names(row.getArray(suppliedColumn)));
        } else if (named != null) {
            byName(row, named);
        } else {
            byValue(row);
        }
        return supplied;
    }

    /** The names in the last row that are no columns. */
    Set<String> unknownNames() {
        return unknown;
    }

    private void byName(RowData row, Collection<String> names) {
        Arrays.fill(supplied, false);
        for (String name : names) {
            Integer position = positions.get(name);
            if (position == null) {
                position = positions.get(name.strip());
            }
            if (position == null) {
                unknown.add(name);
            } else {
                supplied[position] = true;
            }
        }
        supplyIfPresent(row, implicit);
        for (Group family : familiesWithVersion) {
            if (anySupplied(family.values()) || anySupplied(family.eventVersion())) {
                supplyIfPresent(row, family.eventVersion());
            }
        }
    }

    private void byValue(RowData row) {
        for (int column = 0; column < supplied.length; column++) {
            supplied[column] = forced[column] || !row.isNullAt(column);
        }
        for (Group family : familiesWithVersion) {
            if (anySupplied(family.eventVersion())) {
                for (int column : family.values()) {
                    supplied[column] = true;
                }
            }
        }
    }

    private void supplyIfPresent(RowData row, int[] columns) {
        for (int column : columns) {
            supplied[column] = !row.isNullAt(column);
        }
    }

    private boolean anySupplied(int[] columns) {
        for (int column : columns) {
            if (supplied[column]) {
                return true;
            }
        }
        return false;
    }

    private static List<String> names(ArrayData array) {
        return IntStream.range(0, array.size())
                .mapToObj(i -> array.isNullAt(i) ? "NULL" : array.getString(i).toString())
                .toList();
    }
}
