package io.flinkmerge.internal.state;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.CellSchema.Purpose;
import io.flinkmerge.internal.row.CellSchema.Slot;
import io.flinkmerge.internal.version.Stamps;
import io.flinkmerge.internal.version.VersionTable;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static java.util.Objects.requireNonNull;

/**
 * Carries what {@code version} ordering remembers over a change of schema, as far as it still
 * holds. The rest is left out, and the fold then counts those values as one event each.
 */
final class HistoryMigration {

    private static final int NONE = -1;

    private final OldCells old;
    private final List<BiConsumer<Cells, RowEditor>> steps = new ArrayList<>();

    /** For each new version table that continues an old one, that one's position. */
    private final Map<Integer, Integer> tables = new HashMap<>();

    HistoryMigration(OldCells old, CellSchema to) {
        this.old = old;
        List<Slot> slots = to.slots();
        int oldStamps = old.positionOf(Purpose.STAMPS);
        int stamps = to.positionOf(Purpose.STAMPS);
        if (oldStamps == NONE || stamps == NONE) {
            return;
        }
        for (int i = 0; i < slots.size(); i++) {
            if (slots.get(i).purpose() == Purpose.VERSION_TABLE) {
                planTable(slots.get(i), i);
            }
        }
        int columnCount = to.positionOf(Purpose.STATUS);
        int[] sources = IntStream.range(0, columnCount).map(i -> sourceOf(slots, i)).toArray();
        int oldColumnCount = old.positionOf(Purpose.STATUS);
        move(oldStamps, stamps, cell -> Stamps.convert(cell, oldColumnCount, sources));
        for (int i = 0; i < columnCount; i++) {
            if (sources[i] != NONE) {
                planHistory(slots, slots.get(i));
            }
        }
    }

    /** Whether the slot is this class's to fill. */
    static boolean moves(Slot slot) {
        return slot.purpose() == Purpose.STAMPS
                || slot.purpose() == Purpose.VERSION_TABLE
                || slot.purpose() == Purpose.HISTORY;
    }

    void apply(Cells row, RowEditor migrated) {
        steps.forEach(step -> step.accept(row, migrated));
    }

    /** Versions keep their order if their columns are widened, or if more follow them. */
    private void planTable(Slot table, int position) {
        int source =
                find(
                        old.slots(),
                        slot ->
                                slot.purpose() == table.purpose()
                                        && slot.column().equals(table.column())
                                        && slot.group().isEmpty() == table.group().isEmpty());
        if (source == NONE) {
            return;
        }
        RowType from = (RowType) old.slots().get(source).type();
        RowType to = (RowType) table.type();
        Optional<UnaryOperator<Cell>> widening = Widening.between(from, to);
        if (widening.isPresent()
                && Collections.indexOfSubList(to.getFieldNames(), from.getFieldNames()) == 0) {
            tables.put(position, source);
            move(
                    source,
                    position,
                    from.equals(to)
                            ? Widening.NONE
                            : cell -> VersionTable.convert(cell, widening.get()));
        }
    }

    /** The old position of a column whose ids still mean the same versions. */
    private int sourceOf(List<Slot> slots, int position) {
        Slot column = slots.get(position);
        OldCells.Source source =
                column.purpose() == Purpose.COLUMN ? old.find(Purpose.COLUMN, "", column) : null;
        Integer table = tables.get(tableOf(slots, column));
        return source != null
                        && table != null
                        && table == tableOf(old.slots(), old.slots().get(source.position()))
                ? source.position()
                : NONE;
    }

    private void planHistory(List<Slot> slots, Slot column) {
        int position =
                find(
                        slots,
                        slot ->
                                slot.purpose() == Purpose.HISTORY
                                        && slot.column().equals(column.column()));
        OldCells.Source history =
                position == NONE
                        ? null
                        : old.find(
                                Purpose.HISTORY, slots.get(position).group(), slots.get(position));
        if (history == null) {
            return;
        }
        OldCells.Source value = requireNonNull(old.find(Purpose.COLUMN, "", column));
        // A history of maps or rows refers to their lengths and their order, which go by their
        // bytes. So it holds only if the new type leaves those as they were.
        boolean dependsOnBytes = holdsStructure(column.type());

        steps.add(
                (row, migrated) -> {
                    if (!dependsOnBytes
                            || Cell.same(value.read(row), row.valueOrNull(value.position()))) {
                        migrated.set(position, history.read(row));
                    }
                });
    }

    private void move(int from, int to, UnaryOperator<Cell> conversion) {
        steps.add(
                (row, migrated) ->
                        migrated.set(to, Widening.apply(conversion, row.valueOrNull(from))));
    }

    private static boolean holdsStructure(LogicalType type) {
        LogicalType element = type instanceof ArrayType array ? array.getElementType() : type;
        return !element.getChildren().isEmpty();
    }

    /** The position of the version table of the column's family, or else of the table's own. */
    private static int tableOf(List<Slot> slots, Slot column) {
        int own =
                find(
                        slots,
                        slot ->
                                slot.purpose() == Purpose.VERSION_TABLE
                                        && slot.group().equals(column.group()));
        return own != NONE
                ? own
                : find(
                        slots,
                        slot -> slot.purpose() == Purpose.VERSION_TABLE && slot.group().isEmpty());
    }

    private static int find(List<Slot> slots, Predicate<Slot> test) {
        return IntStream.range(0, slots.size())
                .filter(i -> test.test(slots.get(i)))
                .findFirst()
                .orElse(NONE);
    }
}
