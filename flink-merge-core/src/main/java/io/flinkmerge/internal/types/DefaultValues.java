package io.flinkmerge.internal.types;

import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.util.Preconditions;

import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/** Default values of columns, as Flink's internal data structures. */
public final class DefaultValues {

    private DefaultValues() {}

    /** Zero, false, empty or the epoch; null for a type that has no such value. */
    public static @Nullable Object ofType(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR, BINARY, VARBINARY -> parse(type, "");
            case BOOLEAN -> false;
            case TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE, DECIMAL -> parse(type, "0");
            case DATE, TIME_WITHOUT_TIME_ZONE, INTERVAL_YEAR_MONTH -> 0;
            case INTERVAL_DAY_TIME -> 0L;
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    TimestampData.fromEpochMillis(0);
            case ARRAY -> new GenericArrayData(new Object[0]);
            case MAP, MULTISET -> new GenericMapData(Map.of());
            default -> null;
        };
    }

    /**
     * Reads a value from the text of its SQL literal, without quotes or type keyword.
     *
     * @throws IllegalArgumentException if the text is no value of the type
     */
    public static Object parse(LogicalType type, String text) {
        String value = text.strip();
        try {
            return switch (type.getTypeRoot()) {
                case CHAR, VARCHAR -> {
                    checkLength(type, text.codePointCount(0, text.length()));
                    yield StringData.fromString(text);
                }
                case BINARY, VARBINARY -> {
                    checkLength(type, value.length() / 2);
                    yield HexFormat.of().parseHex(value);
                }
                case BOOLEAN -> only(value, "true", "false").equalsIgnoreCase("true");
                case TINYINT -> Byte.valueOf(value);
                case SMALLINT -> Short.valueOf(value);
                case INTEGER, INTERVAL_YEAR_MONTH -> Integer.valueOf(value);
                case BIGINT, INTERVAL_DAY_TIME -> Long.valueOf(value);
                case FLOAT -> Float.valueOf(value);
                case DOUBLE -> Double.valueOf(value);
                case DECIMAL -> decimal((DecimalType) type, value);
                case DATE -> Math.toIntExact(LocalDate.parse(value).toEpochDay());
                case TIME_WITHOUT_TIME_ZONE -> LocalTime.parse(value).get(ChronoField.MILLI_OF_DAY);
                case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                        timestamp(LogicalTypeChecks.getPrecision(type), value);
                case ARRAY -> empty(type, value, "[]");
                case MAP, MULTISET -> empty(type, value, "{}");
                default -> throw new IllegalArgumentException("the type takes no default");
            };
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    private static void checkLength(LogicalType type, int length) {
        Preconditions.checkArgument(length <= LogicalTypeChecks.getLength(type), "too long");
    }

    private static DecimalData decimal(DecimalType type, String text) {
        DecimalData decimal =
                DecimalData.fromBigDecimal(
                        new BigDecimal(text), type.getPrecision(), type.getScale());
        Preconditions.checkArgument(decimal != null, "too many digits");
        return decimal;
    }

    private static TimestampData timestamp(int precision, String text) {
        LocalDateTime time = LocalDateTime.parse(text.replace(' ', 'T'));
        Preconditions.checkArgument(
                BigDecimal.valueOf(time.get(ChronoField.NANO_OF_SECOND), 9)
                                .stripTrailingZeros()
                                .scale()
                        <= precision,
                "too many fraction digits");
        return TimestampData.fromLocalDateTime(time);
    }

    private static Object empty(LogicalType collection, String text, String spelling) {
        only(text, spelling);
        return requireNonNull(ofType(collection));
    }

    private static String only(String text, String... allowed) {
        Preconditions.checkArgument(
                Arrays.stream(allowed).anyMatch(text::equalsIgnoreCase),
                "expected %s",
                String.join(" or ", allowed));
        return text;
    }
}
