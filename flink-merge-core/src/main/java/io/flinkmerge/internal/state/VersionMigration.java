package io.flinkmerge.internal.state;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.RowStatus;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.CellSchema.Purpose;
import io.flinkmerge.internal.row.CellSchema.Slot;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Carries versions over a change of families. A version follows the values that it guards: a group
 * gets the newest version of the groups that its columns were in. So renaming a family lets no
 * stale event in, and a family of new columns has no version yet and can be backfilled.
 */
final class VersionMigration {

    /**
     * One comparison value of a group.
     *
     * @param origins where each of the old groups holds it
     */
    private record Part(
            int position,
            Comparator<@Nullable Cell> order,
            List<OldCells.@Nullable Source> origins) {
        @Nullable Cell read(int origin, Cells old) {
            OldCells.Source source = origins.get(origin);
            return source == null ? null : source.read(old);
        }
    }

    private final Map<String, List<Part>> groups = new HashMap<>();

    /** Without families, a tombstone holds the version of its delete in the comparison columns. */
    private final Map<Integer, OldCells.Source> deletedAt = new HashMap<>();

    private final int status;

    VersionMigration(OldCells old, CellSchema to) {
        status = old.positionOf(Purpose.STATUS);
        for (int i = 0; i < to.size(); i++) {
            Slot slot = to.slots().get(i);
            if (slot.purpose() == Purpose.VERSION) {
                groups.computeIfAbsent(slot.group(), group -> new ArrayList<>())
                        .add(part(old, to, i));
            } else if (slot.purpose() == Purpose.DELETED_AT
                    && old.find(Purpose.DELETED_AT, "", slot) == null) {
                OldCells.Source column = old.find(Purpose.COLUMN, "", slot);
                if (column != null) {
                    deletedAt.put(i, column);
                }
            }
        }
    }

    void apply(Cells old, RowEditor migrated) {
        for (List<Part> version : groups.values()) {
            IntStream.range(0, version.get(0).origins().size())
                    .reduce((a, b) -> compare(version, a, b, old) >= 0 ? a : b)
                    .ifPresent(
                            newest ->
                                    version.forEach(
                                            part ->
                                                    migrated.set(
                                                            part.position(),
                                                            part.read(newest, old))));
        }
        if (!deletedAt.isEmpty() && RowStatus.of(old.valueOrNull(status)) == RowStatus.TOMBSTONE) {
            deletedAt.forEach((position, column) -> migrated.set(position, column.read(old)));
        }
    }

    private static int compare(List<Part> version, int a, int b, Cells old) {
        for (Part part : version) {
            int order = part.order().compare(part.read(a, old), part.read(b, old));
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    private static Part part(OldCells old, CellSchema to, int position) {
        Slot slot = to.slots().get(position);
        List<OldCells.@Nullable Source> origins = new ArrayList<>();
        for (String group : originsOf(slot.group(), old, to)) {
            // A group that kept no such version of its own was as new as the row.
            OldCells.Source own = old.find(Purpose.VERSION, group, slot);
            origins.add(own != null ? own : old.find(Purpose.COLUMN, "", slot));
        }
        return new Part(position, Comparator.nullsFirst(CellOrder.of(slot.type())), origins);
    }

    /** The old group of the same name, and those that have given it a column. */
    private static List<String> originsOf(String group, OldCells old, CellSchema to) {
        Set<String> columns =
                to.slots().stream()
                        .filter(
                                slot ->
                                        slot.purpose() == Purpose.COLUMN
                                                && slot.group().equals(group))
                        .map(Slot::column)
                        .collect(Collectors.toSet());
        return old.slots().stream()
                .filter(
                        slot ->
                                (slot.purpose() != Purpose.HISTORY && slot.group().equals(group))
                                        || (slot.purpose() == Purpose.COLUMN
                                                && columns.contains(slot.column())))
                .map(Slot::group)
                .distinct()
                .toList();
    }
}
