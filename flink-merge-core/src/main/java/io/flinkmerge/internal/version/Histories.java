package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.ColumnMerger;
import io.flinkmerge.internal.strategy.ColumnSlot;
import io.flinkmerge.internal.strategy.IdSet;
import io.flinkmerge.internal.strategy.VersionRule;
import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;

import static java.util.Objects.requireNonNull;

/** Picks the history for a column's strategy and type. */
final class Histories {

    private Histories() {}

    /**
     * Null for a column whose newest value wins, which needs none.
     *
     * @param merger the strategy's own
     */
    static @Nullable History of(Column column, ColumnMerger merger, Timeline timeline) {
        int cell = column.position();
        LogicalType type = column.type();
        VersionRule rule = column.strategy().versionRule().orElseThrow();
        if (rule instanceof VersionRule.Newest) {
            return null;
        } else if (rule instanceof VersionRule.Oldest) {
            return AggregateHistory.first(cell, timeline);
        } else if (rule instanceof VersionRule.Extreme extreme) {
            Comparator<Cell> order = CellOrder.of(type);
            return AggregateHistory.greatest(
                    cell, extreme.greatest() ? order : order.reversed(), timeline);
        } else if (rule instanceof VersionRule.Commutative) {
            return AggregateHistory.combined(
                    cell,
                    column.strategy() instanceof IdSet ? withoutIndex(column) : merger,
                    timeline);
        } else if (rule instanceof VersionRule.Sequence sequence) {
            return new SequenceHistory(cell, sequence.limit(), timeline);
        } else if (rule instanceof VersionRule.Distinct) {
            return new SetHistory(cell, ((ArrayType) type).getElementType(), timeline);
        } else if (rule instanceof VersionRule.Keyed keyed && keyed.key().versionField() != null) {
            return AggregateHistory.combined(cell, withoutIndex(column), timeline);
        }
        History members =
                new PathHistory(
                        cell,
                        requireNonNull(ChangeReader.of(rule, type, true)),
                        requireNonNull(ChangeReader.of(rule, type, false)),
                        timeline);
        return StoredTypes.isVariant(type) ? new VariantHistory(cell, members) : members;
    }

    /**
     * Elements with versions of their own need none of ours. The history takes the index's cell.
     */
    private static ColumnMerger withoutIndex(Column column) {
        LogicalType type = column.type();
        ClassLoader classLoader = Histories.class.getClassLoader();
        return column.strategy()
                .merger(
                        new ColumnSlot(
                                column.position(), -1, type, type, Long.MAX_VALUE, classLoader));
    }
}
