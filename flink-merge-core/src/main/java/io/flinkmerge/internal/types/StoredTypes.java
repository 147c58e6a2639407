package io.flinkmerge.internal.types;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DistinctType;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.MultisetType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.VarBinaryType;
import org.apache.flink.table.types.logical.VarCharType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

/** Reduces Flink's types to the forms that state distinguishes. */
public final class StoredTypes {

    private StoredTypes() {}

    /**
     * The type without what does not affect its values: nullability, time attributes, field
     * descriptions and the class behind a structured type.
     *
     * @throws IllegalArgumentException if values of the type cannot be stored
     */
    public static LogicalType of(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case DISTINCT_TYPE -> of(((DistinctType) type).getSourceType());
            case TIMESTAMP_WITHOUT_TIME_ZONE ->
                    new TimestampType(LogicalTypeChecks.getPrecision(type));
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    new LocalZonedTimestampType(LogicalTypeChecks.getPrecision(type));
            case ARRAY -> new ArrayType(child(type, 0));
            case MULTISET -> new MultisetType(child(type, 0));
            case MAP -> new MapType(child(type, 0), child(type, 1));
            case ROW, STRUCTURED_TYPE ->
                    RowType.of(
                            type.getChildren().stream()
                                    .map(StoredTypes::of)
                                    .toArray(LogicalType[]::new),
                            LogicalTypeChecks.getFieldNames(type).toArray(String[]::new));
            // A literal can have length 0, which Flink cannot write as a type string.
            case CHAR, VARCHAR ->
                    LogicalTypeChecks.hasLength(type, 0) ? new VarCharType() : type.copy(true);
            case BINARY, VARBINARY ->
                    LogicalTypeChecks.hasLength(type, 0) ? new VarBinaryType() : type.copy(true);
            case BOOLEAN,
                    DECIMAL,
                    TINYINT,
                    SMALLINT,
                    INTEGER,
                    BIGINT,
                    FLOAT,
                    DOUBLE,
                    DATE,
                    TIME_WITHOUT_TIME_ZONE,
                    INTERVAL_YEAR_MONTH,
                    INTERVAL_DAY_TIME,
                    RAW ->
                    type.copy(true);
            default -> {
                if (!isVariant(type)) {
                    throw new IllegalArgumentException(type.asSummaryString());
                }
                yield type.copy(true);
            }
        };
    }

    /** Goes by name, since Flink 1.20 lacks the constant. */
    public static boolean isVariant(LogicalType type) {
        return type.getTypeRoot().name().equals("VARIANT");
    }

    /** Whether Flink's MAX, MIN and comparison operators take the type. */
    public static boolean hasOrder(LogicalType stored) {
        return stored.is(LogicalTypeFamily.PREDEFINED);
    }

    /** Whether the type can tell an event's time: a timestamp, or BIGINT epoch milliseconds. */
    public static boolean isTime(LogicalType type) {
        return type.is(LogicalTypeFamily.TIMESTAMP) || type.is(LogicalTypeRoot.BIGINT);
    }

    /** The key type of a map, or the element type of a multiset. */
    public static LogicalType keyOf(LogicalType mapOrMultiset) {
        return mapOrMultiset.getChildren().get(0);
    }

    /** The value type of a map; a multiset maps its elements to their counts. */
    public static LogicalType valueOf(LogicalType mapOrMultiset) {
        return mapOrMultiset instanceof MapType map ? map.getValueType() : new IntType();
    }

    private static LogicalType child(LogicalType type, int index) {
        return of(type.getChildren().get(index));
    }
}
