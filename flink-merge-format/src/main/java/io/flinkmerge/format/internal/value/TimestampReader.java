package io.flinkmerge.format.internal.value;

import io.flinkmerge.internal.types.Names;

import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Reads the values of one date or timestamp column, from text or from a count since the epoch. */
final class TimestampReader {

    private static final Instant FIRST = Instant.parse("0000-01-01T00:00:00Z");
    private static final Instant LAST = Instant.parse("9999-12-31T23:59:59.999999999Z");

    // Milliseconds of the years 1973 to 2100 look like this when they are taken for a finer unit.
    private static final long FIRST_LIKELY_MILLIS = 100_000_000_000L;
    private static final long LAST_LIKELY_MILLIS = 4_102_444_800_000L;

    private static final String UNIT_OPTION = "'merge-json.columns.<column>.timestamp-unit'";

    private final ZoneId zone;
    private final boolean ignoresTextZone;
    private final TimeUnit unit;
    private final boolean unitIsInferred;

    /** Whether a number counts to what a clock shows, as in a database, and not to an instant. */
    private final boolean countsLocalTime;

    /** The nanoseconds of the column's last digit. */
    private final int resolution;

    TimestampReader(LogicalType type, Spelling spelling) {
        boolean isDate = type.is(LogicalTypeRoot.DATE);
        int precision = isDate ? 0 : LogicalTypeChecks.getPrecision(type);
        TimeUnit described = spelling.schema().timeUnit();
        TimeUnit configured = isDate ? TimeUnit.DAYS : spelling.unit();
        zone = spelling.zone();
        ignoresTextZone = spelling.schema().isZonelessText();
        unitIsInferred = configured == null && spelling.isUndescribedDebezium();
        unit =
                described != null
                        ? described
                        : Objects.requireNonNullElse(
                                configured,
                                unitIsInferred ? debeziumUnit(precision) : TimeUnit.MILLISECONDS);
        countsLocalTime =
                described != null
                        || isDate
                        || (spelling.isUndescribedDebezium()
                                && type.is(LogicalTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE));
        resolution = BigInteger.TEN.pow(9 - precision).intValue();
    }

    /** Debezium takes the coarsest unit that holds a database column's digits. */
    private static TimeUnit debeziumUnit(int precision) {
        if (precision <= 3) {
            return TimeUnit.MILLISECONDS;
        }
        return precision <= 6 ? TimeUnit.MICROSECONDS : TimeUnit.NANOSECONDS;
    }

    Integer readDate(JsonInput input) throws IOException {
        TimeText time = input.isText() ? TimeScanner.timestamp(input.text()) : null;
        if (time == null && !input.token().isNumeric()) {
            throw input.isNot("a date such as 2025-01-31");
        }
        return (int) (time == null ? count(input) : time).local().toLocalDate().toEpochDay();
    }

    TimestampData readLocal(JsonInput input) throws IOException {
        return TimestampData.fromLocalDateTime(read(input).localIn(zone));
    }

    TimestampData readInstant(JsonInput input) throws IOException {
        return TimestampData.fromInstant(read(input).toInstant(zone));
    }

    /** Cuts the digits that the column lacks, as CAST does. */
    private TimeText read(JsonInput input) throws IOException {
        TimeText text = input.isText() ? TimeScanner.timestamp(input.text()) : null;
        TimeText time = text == null ? count(input) : text;
        LocalDateTime local = time.local();
        return new TimeText(
                local.minusNanos(local.toLocalTime().toNanoOfDay() % resolution),
                ignoresTextZone ? null : time.zone());
    }

    private TimeText count(JsonInput input) throws IOException {
        BigDecimal count = Decimals.fromDigits(input.text());
        if (count == null) {
            throw input.isNot("a timestamp such as 2025-01-31T12:00:00Z or 2025-01-31 12:00:00");
        }
        Instant instant = sinceEpoch(count);
        if (instant == null) {
            throw input.refuse(
                    Names.of(unit)
                            + " is outside the years 0 to 9999"
                            + (unit == TimeUnit.DAYS
                                    ? ""
                                    : ". If the unit is another, set " + UNIT_OPTION));
        }
        if (unitIsInferred
                && unit != TimeUnit.MILLISECONDS
                && count.longValue() >= FIRST_LIKELY_MILLIS
                && count.longValue() <= LAST_LIKELY_MILLIS) {
            throw input.refuse(
                    "may be milliseconds, or " + Names.of(unit) + " in 1970. Set " + UNIT_OPTION);
        }
        return new TimeText(
                LocalDateTime.ofInstant(instant, ZoneOffset.UTC),
                countsLocalTime ? null : ZoneOffset.UTC);
    }

    private @Nullable Instant sinceEpoch(BigDecimal count) {
        try {
            BigDecimal whole = count.setScale(0, RoundingMode.FLOOR);
            long nanos =
                    count.subtract(whole).multiply(BigDecimal.valueOf(unit.toNanos(1))).longValue();
            Instant instant =
                    Instant.EPOCH
                            .plus(whole.longValueExact(), unit.toChronoUnit())
                            .plusNanos(nanos);
            return instant.isBefore(FIRST) || instant.isAfter(LAST) ? null : instant;
        } catch (ArithmeticException | DateTimeException e) {
            return null;
        }
    }
}
