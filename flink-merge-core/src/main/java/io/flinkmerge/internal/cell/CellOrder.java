package io.flinkmerge.internal.cell;

import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.LogicalType;

import java.util.Comparator;

/** Flink's order of values, on their cells. */
public final class CellOrder {

    private CellOrder() {}

    /** The order of a type for which {@link StoredTypes#hasOrder} holds. */
    public static Comparator<Cell> of(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> Cell.BYTE_ORDER;
            case FLOAT -> (a, b) -> Float.compare(a.asFloat(), b.asFloat());
            case DOUBLE -> (a, b) -> Double.compare(a.asDouble(), b.asDouble());
            case DECIMAL -> longOr(Comparator.comparing(Cell::asBigInteger));
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    longOr(Comparator.comparing(ScalarCodecs::readTimestamp));
            default -> (a, b) -> Long.compare(a.asLong(), b.asLong());
        };
    }

    private static Comparator<Cell> longOr(Comparator<Cell> wide) {
        return (a, b) ->
                a.length() <= Long.BYTES && b.length() <= Long.BYTES
                        ? Long.compare(a.asLong(), b.asLong())
                        : wide.compare(a, b);
    }
}
