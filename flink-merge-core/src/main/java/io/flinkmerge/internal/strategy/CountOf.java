package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.types.Names;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.jspecify.annotations.Nullable;

import java.math.BigInteger;
import java.util.Optional;

/**
 * COUNT_OF shows how many ids another column holds. It merges nothing: a row's editor computes it,
 * so that it follows that column through deletes and clauses too.
 */
public record CountOf(String column) implements Strategy {

    static final Definition DEFINITION =
            Definition.of("COUNT_OF", (arguments, jsonMode) -> parse(arguments));

    private static CountOf parse(String arguments) {
        if (arguments.isBlank()) {
            throw new IllegalArgumentException(
                    "name the column to count, as in COUNT_OF(visitors).");
        }
        return new CountOf(Arguments.name(arguments.strip()));
    }

    /**
     * The count of a set in a row that is being edited.
     *
     * @param index the cell of the set's index, which is its count; negative if it has none
     */
    public static @Nullable Cell count(IdSet set, RowEditor row, int cell, int index) {
        Cell known = index < 0 ? null : row.edited(index);
        Cell value = known == null ? row.current(cell) : null;
        return value == null ? known : count(set, value);
    }

    /** The cell that shows a value's count; null for bytes that are no such set. */
    static @Nullable Cell count(IdSet set, Cell value) {
        try {
            return Cell.of(BigInteger.valueOf(set.count(value)).toByteArray());
        } catch (InvalidBytesException reportedByTheNextMerge) {
            return null;
        }
    }

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        return type.is(LogicalTypeRoot.BIGINT) ? null : "BIGINT";
    }

    @Override
    public ColumnMerger merger(ColumnSlot slot) {
        return (incoming, row) -> {};
    }

    @Override
    public Optional<ColumnMerger> withdrawal(ColumnSlot slot) {
        return Optional.of(merger(slot));
    }

    @Override
    public boolean hasWithdrawal() {
        return true;
    }

    @Override
    public boolean isAssociative() {
        return true;
    }

    @Override
    public boolean gathers() {
        return true;
    }

    @Override
    public boolean isSafeToReplay() {
        return true;
    }

    @Override
    public boolean isHarmlessDefault(Object value, LogicalType type) {
        return true;
    }

    @Override
    public Optional<VersionRule> versionRule() {
        return Optional.of(new VersionRule.Newest());
    }

    @Override
    public String toString() {
        return "COUNT_OF(" + Names.identifier(column) + ")";
    }
}
