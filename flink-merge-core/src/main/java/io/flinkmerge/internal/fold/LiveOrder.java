package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.InputRow.Flag;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * The order in which live rows fold in the columns that share comparison columns: by those, and
 * then as the rows came.
 */
final class LiveOrder implements Comparator<InputRow> {

    /** The comparison columns; none if the rows go by arrival alone. */
    final int[] version;

    /** The value columns. */
    final int[] values;

    private final BitSet isVersion = new BitSet();
    private final BitSet isValue = new BitSet();
    private final boolean isOfTable;
    private final VersionOrder versions;
    private final int columnCount;

    private LiveOrder(CheckedSpec spec, int[] version, List<Group> groups, boolean isOfTable) {
        this.version = version;
        this.values = groups.stream().flatMapToInt(g -> Arrays.stream(g.values())).toArray();
        Arrays.stream(version).forEach(isVersion::set);
        Arrays.stream(values).forEach(isValue::set);
        this.isOfTable = isOfTable;
        this.versions = new VersionOrder(spec);
        this.columnCount = spec.columns().size();
    }

    /** The table's, and one for each family that has comparison columns of its own. */
    static List<LiveOrder> allOf(CheckedSpec spec, RowLayout layout) {
        List<LiveOrder> orders = new ArrayList<>();
        List<Group> shared = layout.groups().stream().filter(g -> !g.ownVersion()).toList();
        orders.add(new LiveOrder(spec, layout.tableVersion(), shared, true));
        layout.groups().stream()
                .filter(Group::ownVersion)
                .forEach(g -> orders.add(new LiveOrder(spec, g.eventVersion(), List.of(g), false)));
        return orders;
    }

    boolean isVersion(int column) {
        return isVersion.get(column);
    }

    boolean folds(int column) {
        return isValue.get(column);
    }

    /** Whether the row has a part in this order. */
    boolean takes(InputRow row) {
        return !row.is(Flag.REJECTED) && (isOfTable || row.cells(columnCount).suppliesAny(values));
    }

    int compareVersions(Cells left, Cells right) {
        return versions.compare(left, version, right, version);
    }

    @Override
    public int compare(InputRow left, InputRow right) {
        int order =
                version.length == 0
                        ? 0
                        : compareVersions(left.cells(columnCount), right.cells(columnCount));
        return order != 0 ? order : Long.compare(left.number(), right.number());
    }
}
