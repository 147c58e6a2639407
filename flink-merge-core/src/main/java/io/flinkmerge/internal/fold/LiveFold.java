package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.row.InputRow;
import io.flinkmerge.internal.row.InputRow.Flag;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.BadValueException;
import io.flinkmerge.internal.strategy.ColumnMerger;
import io.flinkmerge.internal.strategy.ColumnSlot;
import io.flinkmerge.internal.strategy.Strategy;
import io.flinkmerge.internal.strategy.VersionRule;
import io.flinkmerge.internal.version.Erasures;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

import static java.util.Objects.requireNonNull;

/** Applies the strategies to bare values, to fold live rows and to take their fold out again. */
final class LiveFold {

    private static final int VALUE = 0;
    private static final int INDEX = 1;

    /**
     * One value column.
     *
     * @param pageMerger makes one value of a page's, which does what they do
     * @param overwrites whether it shows one row's value, and nothing of the others
     */
    private record Folded(
            Column column,
            ColumnMerger merger,
            ColumnMerger pageMerger,
            @Nullable ColumnMerger withdrawal,
            @Nullable Erasures erasures,
            boolean overwrites,
            boolean takesNull) {}

    private final @Nullable Folded[] columns;
    private final List<LiveOrder> orders;
    private final long signature;
    private final RowEditor scratch = new RowEditor(INDEX + 1);
    private final CellWriter writer = new CellWriter();
    private final CellWriter summary = new CellWriter();

    LiveFold(RowLayout layout, ClassLoader classLoader) {
        CheckedSpec spec = layout.spec();
        columns = new Folded[layout.columnCount()];
        orders = LiveOrder.allOf(spec, layout);
        signature =
                Integer.toUnsignedLong(
                        (spec.columns() + " " + spec.nulls() + " " + spec.comparisonColumns())
                                .hashCode());
        for (Column column : spec.columns(Column.Role.VALUE)) {
            ColumnSlot slot =
                    new ColumnSlot(
                            VALUE,
                            INDEX,
                            column.type(),
                            spec.schema().getTypeAt(column.position()),
                            spec.maxRowSize().getBytes(),
                            classLoader);
            Strategy strategy = column.strategy();
            columns[column.position()] =
                    new Folded(
                            column,
                            strategy.merger(slot),
                            strategy.keepingRemovals().merger(slot),
                            strategy.withdrawal(slot).orElse(null),
                            Erasures.of(column).orElse(null),
                            strategy.versionRule()
                                    .filter(
                                            rule ->
                                                    rule instanceof VersionRule.Newest
                                                            || rule instanceof VersionRule.Fields)
                                    .isPresent(),
                            spec.takesNull(column));
        }
    }

    List<LiveOrder> orders() {
        return orders;
    }

    /** Changes with the columns and their strategies, on which the order and the folds depend. */
    long signature() {
        return signature;
    }

    boolean overwrites(int column) {
        return folded(column).overwrites();
    }

    /** Whether the value removes something from a document or an array that it meets. */
    boolean erases(int column, Cell value) {
        Erasures erasures = folded(column).erasures();
        return erasures != null && erasures.areIn(value);
    }

    /**
     * The entry for a page of sorted rows, or of entries for other pages. It sorts as the last one
     * does.
     */
    InputRow entryFor(LiveOrder order, List<InputRow> rows, Problems problems) {
        InputRow last = rows.get(rows.size() - 1);
        boolean folds =
                rows.stream().noneMatch(row -> row.is(Flag.OPAQUE))
                        && Arrays.stream(order.values)
                                .allMatch(column -> isAssociative(column, rows));
        return folds
                ? last.withColumns(summary(order, rows, Folded::pageMerger, problems))
                : last.with(Flag.OPAQUE, true);
    }

    boolean canWithdraw(int column) {
        return folded(column).withdrawal() != null;
    }

    /** The fold of all the live rows, with the newest version in each order. */
    Cells summary(RowSet rows, Problems problems) {
        Cells all = new Cells(columns.length);
        if (orders.size() == 1) {
            return all.pointTo(
                    summary(orders.get(0), rows.inOrder(orders.get(0)), Folded::merger, problems));
        }
        RowEditor joined = new RowEditor(columns.length).edit(new byte[columns.length]);
        for (LiveOrder order : orders) {
            all.pointTo(summary(order, rows.inOrder(order), Folded::merger, problems));
            IntStream.concat(Arrays.stream(order.values), Arrays.stream(order.version))
                    .filter(all::isSupplied)
                    .forEach(column -> joined.set(column, all.valueOrNull(column)));
        }
        return all.pointTo(joined.build());
    }

    /** One row that counts as these sorted ones do. A column that none of them has is absent. */
    private byte[] summary(
            LiveOrder order,
            List<InputRow> rows,
            Function<Folded, ColumnMerger> mergers,
            Problems problems) {
        Cells[] cells = new Cells[rows.size()];
        Arrays.setAll(cells, row -> rows.get(row).cells(columns.length));
        summary.reset();
        for (int column = 0; column < columns.length; column++) {
            if (cells.length > 0 && order.isVersion(column)) {
                summary.write(cells[cells.length - 1].valueOrNull(column));
            } else if (!order.folds(column)) {
                summary.writeAbsent();
            } else if (folded(column).overwrites()) {
                writeNewest(column, cells);
            } else {
                writeMerged(column, cells, mergers.apply(folded(column)), problems);
            }
        }
        return summary.toByteArray();
    }

    private void writeNewest(int column, Cells[] rows) {
        boolean supplied = false;
        for (int row = rows.length - 1; row >= 0; row--) {
            supplied |= rows[row].isSupplied(column);
            if (rows[row].hasValue(column) || (supplied && folded(column).takesNull())) {
                summary.write(rows[row].valueOrNull(column));
                return;
            }
        }
        writeNothing(supplied);
    }

    private void writeMerged(int column, Cells[] rows, ColumnMerger merger, Problems problems) {
        Folded folded = folded(column);
        boolean supplied = false;
        byte[] merged = null;
        for (Cells row : rows) {
            supplied |= row.isSupplied(column);
            if (row.hasValue(column)) {
                merged = apply(folded, merger, merged, row.value(column), problems);
            }
        }
        if (merged == null) {
            writeNothing(supplied);
        } else {
            summary.write(Cell.atOrNull(merged, 0));
        }
    }

    private void writeNothing(boolean supplied) {
        if (supplied) {
            summary.writeNull();
        } else {
            summary.writeAbsent();
        }
    }

    @Nullable Cell merge(int column, @Nullable Cell stored, Cell incoming, Problems problems) {
        Folded folded = folded(column);
        return Cell.atOrNull(apply(folded, folded.merger(), rowOf(stored), incoming, problems), 0);
    }

    @Nullable Cell withdraw(int column, Cell stored, Cell part, Problems problems) {
        Folded folded = folded(column);
        ColumnMerger withdrawal = requireNonNull(folded.withdrawal());
        return Cell.atOrNull(apply(folded, withdrawal, rowOf(stored), part, problems), 0);
    }

    /** Whether the fold of the rows' values does to any earlier value what they do in turn. */
    private boolean isAssociative(int column, List<InputRow> rows) {
        Folded folded = folded(column);
        if (folded.overwrites() || folded.column().strategy().isAssociative()) {
            return true;
        }
        List<Cell> values =
                rows.stream()
                        .map(row -> row.cells(columns.length))
                        .filter(cells -> cells.hasValue(column))
                        .map(cells -> cells.value(column))
                        .toList();
        return values.isEmpty()
                || (folded.erasures() != null && !folded.erasures().areOverwrittenIn(values));
    }

    /** Takes and returns a value with its index. A value that fails leaves them as they were. */
    private byte[] apply(
            Folded folded,
            ColumnMerger merger,
            byte @Nullable [] stored,
            Cell incoming,
            Problems problems) {
        byte[] before = stored == null ? rowOf(null) : stored;
        try {
            merger.merge(incoming, scratch.edit(before));
            return scratch.build();
        } catch (BadValueException e) {
            problems.addBadValue(folded.column(), e);
        } catch (Exception e) {
            problems.addFailure(folded.column(), e, "");
        }
        return before;
    }

    private byte[] rowOf(@Nullable Cell value) {
        writer.reset().write(value);
        writer.writeNull();
        return writer.toByteArray();
    }

    private Folded folded(int column) {
        return requireNonNull(columns[column]);
    }
}
