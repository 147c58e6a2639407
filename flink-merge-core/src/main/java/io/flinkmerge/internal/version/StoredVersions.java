package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellJson;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.CellSchema.Purpose;
import io.flinkmerge.internal.row.CellSchema.Slot;
import io.flinkmerge.internal.version.VersionTable.Origin;

import org.apache.flink.table.types.logical.LogicalType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the versions of a row under {@code version} ordering, for people. It needs only the layout,
 * as a savepoint has it.
 */
public final class StoredVersions {

    /**
     * The newest version that reached a column, or that deleted the row.
     *
     * @param column null for the delete
     * @param json null if the version has been forgotten
     */
    record Entry(@Nullable String column, @Nullable String json, Origin origin) {

        private String line() {
            if (column == null) {
                return "Version of the last delete: " + json;
            }
            String version = json == null ? "older than 'merge.max-lateness'" : json;
            return "Version of "
                    + column
                    + ": "
                    + version
                    + switch (origin) {
                        case EVENT -> "";
                        case DELETE -> ", a delete";
                        case SNAPSHOT -> ", from the target or an earlier job";
                    };
        }
    }

    private record Table(VersionTable versions, LogicalType type) {

        Entry entry(@Nullable String column, int id) {
            return VersionTable.isKnown(id)
                    ? new Entry(
                            column, CellJson.of(type, versions.version(id)), versions.origin(id))
                    : new Entry(column, null, Origin.EVENT);
        }
    }

    private StoredVersions() {}

    /** A line for each column that has a version, and one for the last delete. */
    public static List<String> describe(CellSchema layout, Cells row) {
        return of(layout, row).stream().map(Entry::line).toList();
    }

    static List<Entry> of(CellSchema layout, Cells row) {
        Map<String, Table> byFamily = new HashMap<>();
        for (int i = 0; i < layout.size(); i++) {
            Slot slot = layout.slots().get(i);
            if (slot.purpose() == Purpose.VERSION_TABLE) {
                VersionTable versions = new VersionTable();
                versions.load(row.valueOrNull(i));
                byFamily.put(slot.group(), new Table(versions, slot.type()));
            }
        }
        Cell stamps = row.valueOrNull(layout.positionOf(Purpose.STAMPS));
        int[] ids = new Stamps(layout.positionOf(Purpose.STATUS)).load(stamps).ids;
        List<Entry> entries = new ArrayList<>();
        Table ofRow = byFamily.get("");
        for (int column = 0; column < ids.length; column++) {
            Slot slot = layout.slots().get(column);
            Table table = byFamily.getOrDefault(slot.group(), ofRow);
            if (table != null && ids[column] != VersionTable.NONE) {
                entries.add(table.entry(slot.column(), ids[column]));
            }
        }
        if (ofRow != null && VersionTable.isKnown(ofRow.versions.deleted())) {
            entries.add(ofRow.entry(null, ofRow.versions.deleted()));
        }
        return entries;
    }
}
