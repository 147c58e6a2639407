package io.flinkmerge.internal.state;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.Layout;
import io.flinkmerge.internal.row.Layout.Purpose;
import io.flinkmerge.internal.row.Layout.Slot;

import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;

/** Rewrites the rows or events of one layout in another, matching cells by name. */
final class Migration {

    private record Name(Purpose purpose, String column, String group) {

        static Name of(Slot slot) {
            return new Name(slot.purpose(), slot.column(), slot.group());
        }

        static Name ofColumn(String column) {
            return new Name(Purpose.COLUMN, column, "");
        }
    }

    private record Move(int from, int to, UnaryOperator<Cell> widening) {}

    private final int oldSize;
    private final byte[] blank;
    private final Map<Name, Integer> oldPositions = new HashMap<>();
    private final Map<Integer, Integer> newColumnPositions = new HashMap<>();
    private final List<Move> moves = new ArrayList<>();

    /**
     * Plans the migration.
     *
     * @throws FlinkRuntimeException naming a column whose values the new layout cannot hold
     */
    Migration(Layout from, Layout to) {
        oldSize = from.size();
        blank = to.blank();
        for (int i = 0; i < oldSize; i++) {
            oldPositions.put(Name.of(from.slots().get(i)), i);
        }
        for (int i = 0; i < to.size(); i++) {
            Slot slot = to.slots().get(i);
            Integer old = oldPosition(slot);
            if (old == null) {
                continue;
            }
            if (slot.purpose() == Purpose.COLUMN) {
                newColumnPositions.put(old, i);
            }
            moves.add(new Move(old, i, conversion(from.slots().get(old), slot)));
        }
    }

    /** Throws as the constructor does. */
    static void check(Layout from, Layout to) {
        new Migration(from, to);
    }

    byte[] apply(byte[] cells) {
        Cells old = new Cells(oldSize).pointTo(cells);
        RowEditor migrated = new RowEditor(blank.length).edit(blank);
        for (Move move : moves) {
            if (old.isSupplied(move.from())) {
                migrated.set(
                        move.to(), Widening.apply(move.widening(), old.valueOrNull(move.from())));
            }
        }
        return migrated.build();
    }

    /** A new family starts at the version of the columns in no family, or else at the row's. */
    private @Nullable Integer oldPosition(Slot slot) {
        Integer same = oldPositions.get(Name.of(slot));
        if (same != null || slot.purpose() != Purpose.VERSION) {
            return same;
        }
        return oldPositions.getOrDefault(
                new Name(Purpose.VERSION, slot.column(), ""),
                oldPositions.get(Name.ofColumn(slot.column())));
    }

    private UnaryOperator<Cell> conversion(Slot from, Slot to) {
        return switch (to.purpose()) {
            case HIDDEN -> this::moveBits;
            case COLUMN, VERSION, DELETED_AT ->
                    Widening.between(from.type(), to.type())
                            .orElseThrow(() -> incompatible(from, to));
            default -> Widening.NONE;
        };
    }

    private Cell moveBits(Cell hidden) {
        BitSet moved = new BitSet();
        BitSet.valueOf(hidden.toByteArray()).stream()
                .mapToObj(newColumnPositions::get)
                .filter(Objects::nonNull)
                .forEach(moved::set);
        return Cell.of(moved.toByteArray());
    }

    private static FlinkRuntimeException incompatible(Slot from, Slot to) {
        return new FlinkRuntimeException(
                String.format(
                        "Cannot restore the merge's state: column '%s' was %s and is now %s, which does"
                                + " not hold all its values. Keep or widen the type, or give the column"
                                + " a new name to start it empty.",
                        to.column(), from.type().asSummaryString(), to.type().asSummaryString()));
    }
}
