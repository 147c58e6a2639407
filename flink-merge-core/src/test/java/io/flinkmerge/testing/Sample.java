package io.flinkmerge.testing;

import org.apache.flink.api.common.typeutils.base.StringSerializer;
import org.apache.flink.table.types.logical.RawType;
import org.apache.flink.types.Row;
import org.apache.flink.types.variant.Variant;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.Map;

/**
 * Every type that a merge stores, with two awkward values. Where the type has an order, the first
 * is the lesser. The snapshots of state format 1 hold these, so they must not change.
 */
public enum Sample {
    CHAR("CHAR(2)", "zz", "éé"),
    STRING("STRING", "", "\0\"😀" + "x".repeat(200)),
    BOOLEAN("BOOLEAN", false, true),
    BINARY("BINARY(1)", new byte[] {127}, new byte[] {-128}),
    BYTES("BYTES", new byte[0], new byte[] {0, -1}),
    TINYINT("TINYINT", Byte.MIN_VALUE, Byte.MAX_VALUE),
    SMALLINT("SMALLINT", Short.MIN_VALUE, Short.MAX_VALUE),
    INT("INT", Integer.MIN_VALUE, Integer.MAX_VALUE),
    BIGINT("BIGINT", Long.MIN_VALUE, Long.MAX_VALUE),
    FLOAT("FLOAT", -0.0f, 0.0f),
    DOUBLE("DOUBLE", Double.POSITIVE_INFINITY, Double.NaN),
    DECIMAL("DECIMAL(5, 2)", new BigDecimal("-999.99"), new BigDecimal("1.28")),
    WIDE_DECIMAL(
            "DECIMAL(38, 1)", new BigDecimal("-" + "9".repeat(37) + ".9"), new BigDecimal("0.1")),
    DATE("DATE", LocalDate.of(1, 1, 1), LocalDate.of(9999, 12, 31)),
    TIME("TIME(3)", LocalTime.MIDNIGHT, LocalTime.parse("23:59:59.999")),
    TIMESTAMP(
            "TIMESTAMP(3)",
            LocalDateTime.parse("1969-12-31T23:59:59.999"),
            LocalDateTime.parse("9999-12-31T23:59:59")),
    NANO_TIMESTAMP(
            "TIMESTAMP_LTZ(9)", Instant.parse("1969-12-31T23:59:59.999999999Z"), Instant.EPOCH),
    MONTHS("INTERVAL YEAR TO MONTH", Period.ofMonths(-1), Period.ofMonths(11)),
    DURATION("INTERVAL DAY TO SECOND(3)", Duration.ofMillis(-1), Duration.ofDays(99)),
    ARRAY("ARRAY<INT>", new Integer[0], new Integer[] {1, null}),
    MAP(
            "MAP<STRING, ARRAY<DOUBLE>>",
            Map.of(),
            Map.of("b", new Double[] {-0.0}, "a", new Double[0])),
    MULTISET("MULTISET<STRING>", Map.of("a", 1), Map.of("a", 2)),
    ROW(
            "ROW<`a b` STRING, n ROW<x DATE>>",
            Row.of(null, null),
            Row.of("", Row.of(LocalDate.EPOCH))),
    RAW(new RawType<>(String.class, StringSerializer.INSTANCE).asSerializableString(), "a", "b"),
    VARIANT(
            "VARIANT",
            Variant.newBuilder().of(1),
            Variant.newBuilder().object().add("a", Variant.newBuilder().of("b")).build());

    public final String type;
    public final Object first;
    public final Object second;

    Sample(String type, Object first, Object second) {
        this.type = type;
        this.first = first;
        this.second = second;
    }
}
