package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.LogicalType;

import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * HLL estimates the number of distinct ids with a sketch of Apache DataSketches.
 *
 * @param precision the logarithm of the number of registers, which the library calls lgK
 */
record Hll(@Nullable String idColumn, int precision) implements IdSet {

    static final Definition DEFINITION =
            Definition.of("HLL", (arguments, jsonMode) -> parse(arguments), "hll_sketch");

    static final int MIN_PRECISION = 4;
    static final int MAX_PRECISION = 21;

    private static Hll parse(String text) {
        IdSetArguments arguments =
                IdSetArguments.parse(
                        text, "precision", HllSketch.DEFAULT_LG_K, "HLL(user_id, precision = 14)");
        if (arguments.setting() < MIN_PRECISION || arguments.setting() > MAX_PRECISION) {
            throw new IllegalArgumentException("'precision' must be between 4 and 21.");
        }
        return new Hll(arguments.idColumn(), arguments.setting());
    }

    @Override
    public @Nullable String unmetNeedOfId(LogicalType id) {
        return StoredTypes.hasOrder(id)
                ? null
                : "ids of a type that MAX takes, such as numbers or text";
    }

    /** Integers, floats, text and bytes are hashed as other users of the library hash them. */
    @Override
    public byte[] valueOf(List<Cell> ids, LogicalType id) {
        HllSketch sketch = new HllSketch(precision, TgtHllType.HLL_8);
        for (Cell each : ids) {
            switch (id.getTypeRoot()) {
                case TINYINT, SMALLINT, INTEGER, BIGINT -> sketch.update(each.asLong());
                case FLOAT -> sketch.update((double) each.asFloat());
                case DOUBLE -> sketch.update(each.asDouble());
                default -> sketch.update(each.toByteArray());
            }
        }
        return sketch.toCompactByteArray();
    }

    @Override
    public @Nullable CellPieces union(@Nullable Cell stored, Cell incoming)
            throws InvalidBytesException {
        return HllBytes.union(precision, stored, incoming);
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        int cell = column.cell();
        return (incoming, row) -> {
            CellPieces union = union(row.before().valueOrNull(cell), incoming);
            if (union != null) {
                union.writeTo(row.replace(cell));
            }
        };
    }

    @Override
    public long count(Cell value) throws InvalidBytesException {
        return Math.round(HllBytes.estimate(value));
    }

    @Override
    public String toString() {
        return IdSetArguments.spell(
                "HLL",
                idColumn,
                precision == HllSketch.DEFAULT_LG_K ? null : "precision = " + precision);
    }
}
