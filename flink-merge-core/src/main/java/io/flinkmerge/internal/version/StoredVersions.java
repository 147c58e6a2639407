package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.CellJson;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.CellSchema.Purpose;
import io.flinkmerge.internal.row.CellSchema.Slot;

import org.apache.flink.table.types.logical.LogicalType;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Puts the versions of a stored row into words. It needs only the layout, as a savepoint has it.
 */
public final class StoredVersions {

    private record Table(VersionTable versions, LogicalType type) {

        String describe(int id) {
            if (!VersionTable.isKnown(id)) {
                return "older than 'merge.max-lateness'";
            }
            return CellJson.of(type, versions.version(id))
                    + switch (versions.origin(id)) {
                        case EVENT -> "";
                        case DELETE -> ", a delete";
                        case SNAPSHOT -> ", from the target or an earlier job";
                    };
        }
    }

    private StoredVersions() {}

    /** A line for the newest version that reached each column, and one for the last delete. */
    public static List<String> describe(CellSchema layout, Cells row) {
        Map<String, Table> byFamily = new LinkedHashMap<>();
        List<Integer> ids = List.of();
        for (int i = 0; i < layout.size(); i++) {
            Slot slot = layout.slots().get(i);
            if (slot.purpose() == Purpose.VERSION_TABLE) {
                VersionTable versions = new VersionTable();
                versions.load(row.valueOrNull(i));
                byFamily.put(slot.group(), new Table(versions, slot.type()));
            } else if (slot.purpose() == Purpose.STAMPS) {
                ids = Stamps.of(row.valueOrNull(i)).ids();
            }
        }
        List<String> lines = new ArrayList<>();

        Table ofRow = byFamily.get("");
        for (int column = 0; column < ids.size(); column++) {
            Slot slot = layout.slots().get(column);
            Table table = byFamily.getOrDefault(slot.group(), ofRow);
            int id = ids.get(column);
            if (table != null && id != VersionTable.NONE) {
                lines.add("Version of " + slot.column() + ": " + table.describe(id));
            }
        }
        if (ofRow != null && VersionTable.isKnown(ofRow.versions.deleted())) {
            lines.add(
                    "Version of the last delete: "
                            + CellJson.of(
                                    ofRow.type, ofRow.versions.version(ofRow.versions.deleted())));
        }
        return lines;
    }
}
