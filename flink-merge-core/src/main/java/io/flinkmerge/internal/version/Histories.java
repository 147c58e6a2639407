package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.ColumnMerger;
import io.flinkmerge.internal.strategy.VersionRule;
import io.flinkmerge.strategy.JsonMode;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;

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
        if (rule instanceof VersionRule.Oldest) {
            return AggregateHistory.first(cell, timeline);
        } else if (rule instanceof VersionRule.Extreme extreme) {
            Comparator<Cell> order = CellOrder.of(type);
            return AggregateHistory.greatest(
                    cell, extreme.greatest() ? order : order.reversed(), timeline);
        } else if (rule instanceof VersionRule.Commutative) {
            return AggregateHistory.combined(merger, timeline);
        } else if (rule instanceof VersionRule.Sequence sequence) {
            return new SequenceHistory(cell, sequence.limit(), timeline);
        } else if (rule instanceof VersionRule.Distinct) {
            return new SetHistory(cell, ((ArrayType) type).getElementType(), timeline);
        } else if (rule instanceof VersionRule.Paths paths) {
            JsonMode mode = paths.mode();
            return new PathHistory(
                    cell,
                    reader(type, mode, mode == JsonMode.MERGE_PATCH),
                    reader(type, mode, false),
                    timeline);
        }
        return null;
    }

    private static PatchReader reader(LogicalType type, JsonMode mode, boolean removesNulls) {
        return type.is(LogicalTypeRoot.VARCHAR)
                ? new JsonPatchReader(mode, removesNulls)
                : CellShape.of(type, mode, removesNulls);
    }
}
