package io.flinkmerge.internal.database;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.fold.TargetRows;
import io.flinkmerge.internal.processor.Folding;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.Column;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/** Says which columns a transaction must read, and what it must write. */
final class RowWrites {

    private final CheckedSpec spec;
    private final OutputRows outputRows;
    private final TargetRows targetRows;
    private final ChangeEvents changeEvents;
    private final CellRowData.Shape shape;
    private final List<Column> columns;
    private final int[] positions;
    private final Cells left;
    private final Cells right;
    private final BitSet values;
    private final BitSet versions;
    private final BitSet takesNull;
    private final BitSet assignedByEveryInsert;
    private final int deleteColumn;
    private final boolean readsWholeRows;

    RowWrites(Folding folding) {
        this.spec = folding.layout().spec();
        this.outputRows = new OutputRows(folding.layout());
        this.targetRows = folding.fold().targetRows();
        this.changeEvents = folding.layout().changeEvents();
        this.columns = spec.writtenColumns();
        this.shape = OutputRows.shape(columns);
        this.positions = RowLayout.positions(columns);
        this.left = new Cells(spec.columns().size());
        this.right = new Cells(spec.columns().size());
        this.values = where(column -> true);
        this.versions = where(column -> !column.is(Column.Role.VALUE));
        this.takesNull = where(column -> column.is(Column.Role.VALUE) && spec.takesNull(column));
        List<ClauseDefinition> inserts =
                spec.clauses().stream()
                        .filter(
                                c ->
                                        c.action() == ClauseDefinition.Action.INSERT
                                                || c.action() == ClauseDefinition.Action.INSERT_ALL)
                        .toList();
        this.assignedByEveryInsert =
                where(
                        column ->
                                !inserts.isEmpty()
                                        && inserts.stream()
                                                .allMatch(clause -> assigns(clause, column)));
        this.deleteColumn = spec.deleteColumn().map(Column::position).orElse(-1);
        this.readsWholeRows =
                targetRows.keepsVersions()
                        || spec.expireAfter().isPresent()
                        || !spec.clauses().isEmpty()
                        || !spec.requiredColumns().isEmpty();
    }

    /** The written columns of a stored row or of an event. */
    RowData rowOf(byte[] cells) {
        return new CellRowData(shape, RowKind.INSERT, cells);
    }

    /** The place in a written row of a column of the schema. */
    int placeOf(int position) {
        return Arrays.binarySearch(positions, position);
    }

    String nameOf(int column) {
        return columns.get(column).name();
    }

    /** These columns, and those of the key. */
    BitSet withKey(BitSet others) {
        BitSet all = new BitSet();
        all.set(0, columns.size());
        all.andNot(values);
        all.or(others);
        return all;
    }

    BitSet allColumns() {
        return values;
    }

    /** Adds the columns that the step's fold may look at. A large one is mostly not among them. */
    void addColumnsRead(Step step, BitSet read) {
        Event event = step.first();
        left.pointTo(event.cells());
        if (readsWholeRows
                || event.kind() != RowKind.INSERT
                || (deleteColumn >= 0 && left.isTrue(deleteColumn))
                || changeEvents.noteOf(event).own().is(InputRow.Flag.BY_ROW)) {
            read.or(values);
            return;
        }
        read.or(versions);
        for (int i = values.nextSetBit(0); i >= 0; i = values.nextSetBit(i + 1)) {
            if (left.isSupplied(positions[i])) {
                read.set(i);
            }
        }
    }

    /**
     * The write that takes the table from one stored row to another; null if it needs none.
     *
     * @param exists whether the table has the row
     */
    @Nullable RowWrite between(
            byte @Nullable [] before, byte @Nullable [] after, boolean exists, Event event) {
        if (after == before) {
            return null;
        }
        Cell old = outputRows.of(before);
        Cell now = outputRows.of(after);
        if (!exists) {
            return now == null
                    ? null
                    : new RowWrite(RowWrite.Kind.INSERT, rowOf(now.bytes()), inserted(now, event));
        }
        if (now == null && (old != null || !targetRows.isPresent(after))) {
            return new RowWrite(RowWrite.Kind.DELETE, rowOf(requireNonNull(before)), new BitSet());
        }
        // The table may hold a row that lacks a column which its declaration requires.
        left.pointTo(old == null ? requireNonNull(before) : old.bytes());
        right.pointTo(now == null ? requireNonNull(after) : now.bytes());
        BitSet changed = new BitSet();
        for (int i = values.nextSetBit(0); i >= 0; i = values.nextSetBit(i + 1)) {
            changed.set(
                    i, !Cell.same(left.valueOrNull(positions[i]), right.valueOrNull(positions[i])));
        }
        return changed.isEmpty()
                ? null
                : new RowWrite(RowWrite.Kind.UPDATE, rowOf(right.bytes()), changed);
    }

    /** A NULL is written if it was meant. Otherwise the column gets its default. */
    private BitSet inserted(Cell row, Event event) {
        InputRow input = changeEvents.noteOf(event).own();
        boolean isWhole =
                input.is(InputRow.Flag.BY_ROW)
                        && !input.is(InputRow.Flag.PADDED)
                        && !input.is(InputRow.Flag.PATCH)
                        && !spec.takesUpdatesAsPatches();
        left.pointTo(event.cells());
        right.pointTo(row.bytes());
        BitSet inserted = (BitSet) assignedByEveryInsert.clone();
        for (int i = values.nextSetBit(0); i >= 0; i = values.nextSetBit(i + 1)) {
            boolean supplied = left.isSupplied(positions[i]);
            if (right.hasValue(positions[i])
                    || (supplied && takesNull.get(i) && spec.clauses().isEmpty())
                    || (isWhole && (supplied || !input.is(InputRow.Flag.LISTED)))) {
                inserted.set(i);
            }
        }
        return inserted;
    }

    /** Among the written columns outside the key. */
    private BitSet where(Predicate<Column> test) {
        BitSet found = new BitSet();
        for (int i = 0; i < columns.size(); i++) {
            found.set(i, !columns.get(i).is(Column.Role.KEY) && test.test(columns.get(i)));
        }
        return found;
    }

    private static boolean assigns(ClauseDefinition clause, Column column) {
        return clause.assignments().stream().anyMatch(each -> each.column().equals(column.name()));
    }
}
