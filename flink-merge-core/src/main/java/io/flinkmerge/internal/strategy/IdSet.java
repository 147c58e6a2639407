package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.VarBinaryType;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;

/** A strategy whose values are sets of ids, held as bytes that other systems read too. */
public sealed interface IdSet extends Strategy permits Bitmap, Hll {

    /** The column in which events send plain ids, alone or in an array; null if there is none. */
    @Nullable String idColumn();

    /** What the strategy needs of an id and this type lacks; null if it fits. */
    @Nullable String unmetNeedOfId(LogicalType id);

    /** The value that holds just these ids. */
    byte[] valueOf(List<Cell> ids, LogicalType id);

    /** The ids of both values; null if those are the stored ones. */
    @Nullable CellPieces union(@Nullable Cell stored, Cell incoming) throws InvalidBytesException;

    /** How many ids a value holds. */
    long count(Cell value) throws InvalidBytesException;

    @Override
    default @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        return type instanceof VarBinaryType bytes && bytes.getLength() == VarBinaryType.MAX_LENGTH
                ? null
                : "BYTES";
    }

    @Override
    default boolean isAssociative() {
        return true;
    }

    @Override
    default boolean gathers() {
        return true;
    }

    @Override
    default boolean isSafeToReplay() {
        return true;
    }

    @Override
    default Optional<VersionRule> versionRule() {
        return Optional.of(new VersionRule.Commutative());
    }
}
