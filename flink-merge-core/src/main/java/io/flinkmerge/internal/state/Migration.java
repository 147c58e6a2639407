package io.flinkmerge.internal.state;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.CellSchema.Purpose;
import io.flinkmerge.internal.row.CellSchema.Slot;

import org.apache.flink.util.FlinkRuntimeException;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import static java.util.stream.Collectors.joining;

/** Rewrites the rows or events of one layout in another, matching cells by name. */
final class Migration {

    private record Move(OldCells.Source from, int to) {}

    private final int oldSize;
    private final byte[] blank;
    private final Map<Integer, Integer> newColumnPositions = new HashMap<>();
    private final List<Move> moves = new ArrayList<>();
    private final VersionMigration versions;
    private final InputRowMigration inputRows;
    private final HistoryMigration histories;

    /**
     * Plans the migration.
     *
     * @throws FlinkRuntimeException naming a changed key, or a column whose values the new layout
     *     cannot hold
     */
    Migration(CellSchema from, CellSchema to) {
        checkSameKey(from, to);
        OldCells old = new OldCells(from);
        oldSize = from.size();
        blank = to.blank();
        for (int i = 0; i < to.size(); i++) {
            Slot slot = to.slots().get(i);
            if (HistoryMigration.moves(slot)) {
                continue;
            }
            OldCells.Source source = old.find(slot.purpose(), slot.group(), slot);
            if (source == null
                    || slot.purpose() == Purpose.VERSION
                    || slot.purpose() == Purpose.INPUT_ROWS) {
                continue;
            }
            if (slot.purpose() == Purpose.COLUMN) {
                newColumnPositions.put(source.position(), i);
            } else if (slot.purpose() == Purpose.HIDDEN) {
                source = new OldCells.Source(source.position(), this::moveBits);
            }
            moves.add(new Move(source, i));
        }
        versions = new VersionMigration(old, to);
        inputRows = new InputRowMigration(old, to);
        histories = new HistoryMigration(old, to);
    }

    /** Throws as the constructor does. */
    static void check(CellSchema from, CellSchema to) {
        new Migration(from, to);
    }

    byte[] apply(byte[] cells) {
        Cells old = new Cells(oldSize).pointTo(cells);
        RowEditor migrated = new RowEditor(blank.length).edit(blank);
        for (Move move : moves) {
            if (old.isSupplied(move.from().position())) {
                migrated.set(move.to(), move.from().read(old));
            }
        }
        versions.apply(old, migrated);
        inputRows.apply(old, migrated);
        histories.apply(old, migrated);
        return migrated.build();
    }

    private Cell moveBits(Cell hidden) {
        BitSet moved = new BitSet();
        BitSet.valueOf(hidden.toByteArray()).stream()
                .mapToObj(newColumnPositions::get)
                .filter(Objects::nonNull)
                .forEach(moved::set);
        return Cell.of(moved.toByteArray());
    }

    private static void checkSameKey(CellSchema from, CellSchema to) {
        if (!Set.copyOf(keyOf(from)).equals(Set.copyOf(keyOf(to)))) {
            throw new FlinkRuntimeException(
                    String.format(
                            "Cannot restore the merge's state: the primary key was (%s) and is now (%s)."
                                    + " Keep the key, or start without the savepoint and let the preload"
                                    + " read the rows from the target.",
                            describeKey(from), describeKey(to)));
        }
    }

    private static List<Slot> keyOf(CellSchema layout) {
        return layout.slots().stream().filter(slot -> slot.purpose() == Purpose.KEY).toList();
    }

    private static String describeKey(CellSchema layout) {
        return keyOf(layout).stream()
                .map(slot -> "'" + slot.column() + "' " + slot.type().asSummaryString())
                .collect(joining(", "));
    }
}
