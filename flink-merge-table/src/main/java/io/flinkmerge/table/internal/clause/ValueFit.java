package io.flinkmerge.table.internal.clause;

import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinaryStringData;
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
import java.util.Map;
import java.util.function.UnaryOperator;

import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getLength;
import static org.apache.flink.table.types.logical.utils.LogicalTypeChecks.getPrecision;

/**
 * Takes a value from its staged type (see {@link StagedTypes}) to a column's type, or fails. It
 * never wraps or cuts. Messages hold no values, because they reach the log.
 */
final class ValueFit {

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
    private final UnaryOperator<Object> conversion;

    private ValueFit(LogicalType from, LogicalType to, boolean rounds) {
        this.from = from;
        this.to = to;
        this.rounds = rounds;
        this.conversion = chooseConversion();
    }

    /** For a value: excess fraction digits round half up. */
    static ValueFit rounding(LogicalType from, LogicalType to) {
        return new ValueFit(from, to, true);
    }

    /** For a key: a value that would have to be rounded does not fit. */
    static ValueFit exact(LogicalType from, LogicalType to) {
        return new ValueFit(from, to, false);
    }

    static long largest(LogicalType integerType) {
        return switch (integerType.getTypeRoot()) {
            case TINYINT -> Byte.MAX_VALUE;
            case SMALLINT -> Short.MAX_VALUE;
            case INTEGER -> Integer.MAX_VALUE;
            default -> Long.MAX_VALUE;
        };
    }

    @Nullable Object apply(@Nullable Object value) {
        if (value == null && !to.isNullable()) {
            throw new DoesNotFitException("is NULL, which does not fit", to);
        }
        return value == null ? null : conversion.apply(value);
    }

    private UnaryOperator<Object> chooseConversion() {
        // Flink does not hold text to its declared length, so that is checked whatever the types.
        if (from.copy(true).equals(to.copy(true)) && !to.is(LogicalTypeFamily.CHARACTER_STRING)) {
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
                    getLength(to) == VarCharType.MAX_LENGTH ? value -> value : this::toText;
            case BINARY, VARBINARY -> this::toBytes;
            case TIME_WITHOUT_TIME_ZONE -> isNarrower() ? this::toTime : value -> value;
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    isNarrower() ? this::toTimestamp : value -> value;
            case ARRAY -> arrays();
            case MAP -> maps();
            case ROW -> rows();
            default -> UnaryOperator.identity();
        };
    }

    private boolean isNarrower() {
        return getPrecision(to) < getPrecision(from);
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
        long largest = largest(to);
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
        int missing = getLength(to) - ((BinaryStringData) value).numChars();
        if (missing < 0) {
            throw new DoesNotFitException("is too long for", to);
        }
        boolean pads = to.is(LogicalTypeRoot.CHAR) && !from.copy(true).equals(to.copy(true));
        return pads && missing > 0 ? StringData.fromString(value + " ".repeat(missing)) : value;
    }

    private Object toBytes(Object value) {
        byte[] bytes = (byte[]) value;
        if (bytes.length > getLength(to)) {
            throw new DoesNotFitException("is too long for", to);
        }
        return to.is(LogicalTypeRoot.BINARY) ? Arrays.copyOf(bytes, getLength(to)) : bytes;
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
        BigDecimal fraction = withScale(BigDecimal.valueOf(time.getNano(), 9), getPrecision(to));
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

    private ValueFit child(int index) {
        return new ValueFit(from.getChildren().get(index), to.getChildren().get(index), rounds);
    }

    private UnaryOperator<Object> arrays() {
        ValueFit elements = child(0);
        return value -> new GenericArrayData(elements.applyToEach((ArrayData) value));
    }

    private UnaryOperator<Object> maps() {
        // Rounding could make two keys one.
        ValueFit keys = exact(from.getChildren().get(0), to.getChildren().get(0));
        ValueFit values = child(1);
        return value -> {
            @Nullable Object[] fittedKeys = keys.applyToEach(((MapData) value).keyArray());
            @Nullable Object[] fittedValues = values.applyToEach(((MapData) value).valueArray());
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int i = 0; i < fittedKeys.length; i++) {
                map.put(fittedKeys[i], fittedValues[i]);
            }
            return new GenericMapData(map);
        };
    }

    private @Nullable Object[] applyToEach(ArrayData array) {
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(from.copy(true));
        @Nullable Object[] fitted = new Object[array.size()];
        Arrays.setAll(fitted, i -> apply(getter.getElementOrNull(array, i)));
        return fitted;
    }

    private UnaryOperator<Object> rows() {
        ValueFit[] fields = new ValueFit[to.getChildren().size()];
        RowData.FieldGetter[] getters = new RowData.FieldGetter[fields.length];
        Arrays.setAll(fields, this::child);
        Arrays.setAll(getters, i -> RowData.createFieldGetter(fields[i].from.copy(true), i));
        return value -> {
            GenericRowData row = new GenericRowData(fields.length);
            for (int i = 0; i < fields.length; i++) {
                row.setField(i, fields[i].apply(getters[i].getFieldOrNull((RowData) value)));
            }
            return row;
        };
    }
}
