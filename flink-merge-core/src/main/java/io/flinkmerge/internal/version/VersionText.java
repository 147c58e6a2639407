package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.CellJson;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.CellSchema.Slot;
import io.flinkmerge.internal.row.Group;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.mode.Ordering;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** Shows the versions of a stored row, against which its next event is judged. */
public final class VersionText {

    private static final String LAST_DELETE = "the last delete";

    private final CheckedSpec spec;
    private final RowLayout layout;

    public VersionText(CheckedSpec spec) {
        this.spec = spec;
        this.layout = new RowLayout(spec);
    }

    /** One entry for each group of columns, or under version ordering for each column. */
    public List<String> of(byte[] stored) {
        Cells row = new Cells(layout.layout().size()).pointTo(stored);
        List<String> entries = new ArrayList<>();
        for (Group group : layout.groups()) {
            if (group.eventVersion().length > 0 && spec.ordering() == Ordering.VERSION) {
                addColumns(group, row, entries);
            } else {
                add(group.label(), group.storedVersion(), row, entries);
            }
        }
        add(LAST_DELETE, layout.deletedAt(), row, entries);
        return entries.stream().distinct().toList();
    }

    private void add(String label, int[] cells, Cells row, List<String> entries) {
        if (row.hasAnyValue(cells)) {
            StringJoiner version = new StringJoiner(",", label + " at {", "}");
            for (int cell : cells) {
                Slot slot = layout.layout().slots().get(cell);
                version.add(
                        '"'
                                + slot.column()
                                + "\":"
                                + CellJson.of(slot.type(), row.valueOrNull(cell)));
            }
            entries.add(version.toString());
        }
    }

    private void addColumns(Group group, Cells row, List<String> entries) {
        Timeline timeline = new Timeline(spec, group, layout.versions(group));
        timeline.table.load(row.valueOrNull(timeline.cell));
        Stamps stamps = Stamps.of(row.valueOrNull(layout.stamps()));
        for (int position : group.values()) {
            Column column = spec.columns().get(position);
            add("'" + column.name() + "'", timeline, stamps.idOf(position), entries);
        }
        add(LAST_DELETE, timeline, timeline.table.deleted(), entries);
    }

    private static void add(String label, Timeline timeline, int id, List<String> entries) {
        if (VersionTable.isKnown(id)) {
            entries.add(
                    label + " at " + timeline.columns.describe(timeline.table.version(id)).get());
        }
    }
}
