package io.flinkmerge.table.internal.clause.compile;

import io.flinkmerge.table.internal.clause.bind.FieldMatching;
import io.flinkmerge.table.internal.clause.bind.OverflowChecks;
import io.flinkmerge.table.internal.flink.InternalTypes;

import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.VarCharType;

import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Takes a value to a column's type of the same family, or fails. It never wraps or cuts. Messages
 * hold no values, because they reach the log.
 */
final class ValueConverter {

    /** The value has no counterpart in the column's type. */
    static final class DoesNotFitException extends RuntimeException {

        private static final long serialVersionUID = 1L;

        private DoesNotFitException(String problem, LogicalType type) {
            super("the value " + problem + " " + type.asSummaryString(), null, true, false);
        }
    }

    private static final long MILLIS_PER_DAY = Duration.ofDays(1).toMillis();

    private final LogicalType from;
    private final LogicalType to;
    private final boolean rounds;
    private final FieldMatching fields;
    private final UnaryOperator<Object> conversion;

    /** Converts a ROW, given the ROW that it replaces. Null for other types. */
    private final @Nullable BiFunction<RowData, @Nullable RowData, RowData> rowConversion;

    private ValueConverter(LogicalType from, LogicalType to, boolean rounds, FieldMatching fields) {
        this.from = from;
        this.to = to;
        this.rounds = rounds;
        this.fields = fields;
        this.conversion = chooseConversion();
        this.rowConversion = to.is(LogicalTypeRoot.ROW) && !isSameType() ? rows() : null;
    }

    /** For a value: excess fraction digits round half up. */
    static ValueConverter rounding(LogicalType from, LogicalType to, FieldMatching fields) {
        return new ValueConverter(from, to, true, fields);
    }

    /** For a key: a value that would have to be rounded does not fit. */
    static ValueConverter exact(LogicalType from, LogicalType to) {
        return new ValueConverter(from, to, false, FieldMatching.BY_POSITION);
    }

    @Nullable Object apply(@Nullable Object value) {
        return apply(value, null);
    }

    /** As {@link #apply(Object)}; the fields that a ROW lacks keep what the replaced value has. */
    @Nullable Object apply(@Nullable Object value, @Nullable Object replaced) {
        if (value == null) {
            if (!to.isNullable()) {
                throw new DoesNotFitException("is NULL, which does not fit", to);
            }
            return null;
        }
        return rowConversion == null
                ? conversion.apply(value)
                : rowConversion.apply((RowData) value, (RowData) replaced);
    }

    private boolean isSameType() {
        return from.copy(true).equals(to.copy(true));
    }

    private UnaryOperator<Object> chooseConversion() {
        // Flink does not hold text to its declared length, so that is checked whatever the types.
        if (isSameType() && !to.is(LogicalTypeFamily.CHARACTER_STRING)) {
            return UnaryOperator.identity();
        }
        return switch (to.getTypeRoot()) {
            case TINYINT -> value -> (byte) toInteger(value);
            case SMALLINT -> value -> (short) toInteger(value);
            case INTEGER -> value -> (int) toInteger(value);
            case BIGINT -> this::toInteger;
            case DECIMAL -> this::toDecimal;
            case FLOAT -> this::toFloat;
            case DOUBLE -> value -> toNumber(value).doubleValue();
            case CHAR, VARCHAR ->
                    InternalTypes.length(to) == VarCharType.MAX_LENGTH
                            ? value -> value
                            : this::toText;
            case BINARY, VARBINARY -> this::toBytes;
            case TIME_WITHOUT_TIME_ZONE -> isNarrower() ? this::toTime : value -> value;
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    isNarrower() ? this::toTimestamp : value -> value;
            case ARRAY -> arrays();
            case MAP -> maps();

            default -> UnaryOperator.identity();
        };
    }

    private boolean isNarrower() {
        return InternalTypes.precision(to) < InternalTypes.precision(from);
    }

    private long toInteger(Object value) {
        long integer;
        if (value instanceof DecimalData || value instanceof Double || value instanceof Float) {
            BigDecimal whole = withScale(toBigDecimal(value), 0);
            if (whole.unscaledValue().bitLength() >= Long.SIZE) {
                throw outOfRange();
            }
            integer = whole.longValue();
        } else {
            integer = ((Number) value).longValue();
        }
        long largest = OverflowChecks.largest(to);
        if (integer > largest || integer < -largest - 1) {
            throw outOfRange();
        }
        return integer;
    }

    private DecimalData toDecimal(Object value) {
        DecimalType type = (DecimalType) to;
        BigDecimal scaled = withScale(toBigDecimal(value), type.getScale());
        DecimalData decimal =
                DecimalData.fromBigDecimal(scaled, type.getPrecision(), type.getScale());
        if (decimal == null) {
            throw outOfRange();
        }
        return decimal;
    }

    private float toFloat(Object value) {
        Number number = toNumber(value);
        float single = number.floatValue();
        if (Float.isInfinite(single) && Double.isFinite(number.doubleValue())) {
            throw outOfRange();
        } else if (value instanceof Double exact && Double.compare(exact, single) != 0) {
            checkMayRound();
        }
        return single;
    }

    private static Number toNumber(Object value) {
        return value instanceof DecimalData decimal ? decimal.toBigDecimal() : (Number) value;
    }

    private BigDecimal toBigDecimal(Object value) {
        if (value instanceof DecimalData decimal) {
            return decimal.toBigDecimal();
        } else if (!(value instanceof Double || value instanceof Float)) {
            return BigDecimal.valueOf(((Number) value).longValue());
        } else if (!Double.isFinite(((Number) value).doubleValue())) {
            throw outOfRange();
        }
        // The digits that people see: 2.675 is a little less in binary, and must still round up.
        return new BigDecimal(value.toString());
    }

    private BigDecimal withScale(BigDecimal number, int scale) {
        BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
        if (!rounds && rounded.compareTo(number) != 0) {
            checkMayRound();
        }
        return rounded;
    }

    private Object toText(Object value) {
        int missing = InternalTypes.length(to) - InternalTypes.characterCount((StringData) value);
        if (missing < 0) {
            throw new DoesNotFitException("is too long for", to);
        }
        boolean pads = to.is(LogicalTypeRoot.CHAR) && !isSameType();
        return pads && missing > 0 ? StringData.fromString(value + " ".repeat(missing)) : value;
    }

    private Object toBytes(Object value) {
        byte[] bytes = (byte[]) value;
        if (bytes.length > InternalTypes.length(to)) {
            throw new DoesNotFitException("is too long for", to);
        }
        return to.is(LogicalTypeRoot.BINARY)
                ? Arrays.copyOf(bytes, InternalTypes.length(to))
                : bytes;
    }

    private int toTime(Object value) {
        long millis = round(Instant.ofEpochMilli((Integer) value)).toEpochMilli();
        if (millis >= MILLIS_PER_DAY) {
            throw outOfRange();
        }
        return (int) millis;
    }

    private TimestampData toTimestamp(Object value) {
        return TimestampData.fromInstant(round(((TimestampData) value).toInstant()));
    }

    private Instant round(Instant time) {
        BigDecimal fraction =
                withScale(BigDecimal.valueOf(time.getNano(), 9), InternalTypes.precision(to));
        return Instant.ofEpochSecond(time.getEpochSecond(), fraction.movePointRight(9).longValue());
    }

    private void checkMayRound() {
        if (!rounds) {
            throw new DoesNotFitException("has too many fraction digits for", to);
        }
    }

    private DoesNotFitException outOfRange() {
        return new DoesNotFitException("is out of range for", to);
    }

    private ValueConverter child(int source, int index) {
        return new ValueConverter(
                from.getChildren().get(source), to.getChildren().get(index), rounds, fields);
    }

    private UnaryOperator<Object> arrays() {
        ValueConverter elements = child(0, 0);
        return value -> new GenericArrayData(elements.applyToEach((ArrayData) value));
    }

    private UnaryOperator<Object> maps() {
        // Rounding could make two keys one.
        ValueConverter keys =
                new ValueConverter(
                        from.getChildren().get(0), to.getChildren().get(0), false, fields);
        ValueConverter values = child(1, 1);
        return value -> {
            @Nullable Object[] newKeys = keys.applyToEach(((MapData) value).keyArray());
            @Nullable Object[] newValues = values.applyToEach(((MapData) value).valueArray());
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = 0; i < newKeys.length; i++) {
                map.put(newKeys[i], newValues[i]);
            }
            return new GenericMapData(map);
        };
    }

    private @Nullable Object[] applyToEach(ArrayData array) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(from.copy(true));
        @Nullable Object[] converted = new Object[array.size()];
        Arrays.setAll(converted, i -> apply(getter.getElementOrNull(array, i)));
        return converted;
    }

    private BiFunction<RowData, @Nullable RowData, RowData> rows() {
        int[] sources = fields.sources(from, to);
        List<BiFunction<RowData, @Nullable RowData, @Nullable Object>> readers =
                IntStream.range(0, sources.length).mapToObj(i -> field(sources[i], i)).toList();
        return (value, replaced) -> {
            GenericRowData row = new GenericRowData(sources.length);
            for (int i = 0; i < sources.length; i++) {
                row.setField(i, readers.get(i).apply(value, replaced));
            }
            return row;
        };
    }

    private BiFunction<RowData, @Nullable RowData, @Nullable Object> field(int source, int index) {
        LogicalType type = to.getChildren().get(index);
        RowData.FieldGetter old = RowData.createFieldGetter(type.copy(true), index);
        if (source == FieldMatching.NONE) {
            ValueConverter notNull = rounding(type, type, fields);
            return (value, replaced) ->
                    notNull.apply(replaced == null ? null : old.getFieldOrNull(replaced));
        }
        ValueConverter converter = child(source, index);
        RowData.FieldGetter getter = RowData.createFieldGetter(converter.from.copy(true), source);
        return (value, replaced) ->
                converter.apply(
                        getter.getFieldOrNull(value),
                        replaced == null ? null : old.getFieldOrNull(replaced));
    }
}
