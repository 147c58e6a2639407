package io.flinkmerge.format.internal.value;

import io.flinkmerge.format.DecimalEncoding;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.time.ZoneId;
import java.util.concurrent.TimeUnit;

/**
 * What is known of how a value is spelled.
 *
 * @param zone of a timestamp that states none
 * @param unit of a time or timestamp that is a number, if an option gives it
 * @param isDebeziumRow whether Debezium took the value from a database's column
 */
public record Spelling(
        ZoneId zone,
        @Nullable TimeUnit unit,
        DecimalEncoding decimals,
        ConnectSchema schema,
        boolean isDebeziumRow)
        implements Serializable {

    public static Spelling of(ZoneId zone, @Nullable TimeUnit unit, DecimalEncoding decimals) {
        return new Spelling(zone, unit, decimals, ConnectSchema.UNKNOWN, false);
    }

    public Spelling describedBy(ConnectSchema valueSchema) {
        return new Spelling(zone, unit, decimals, valueSchema, isDebeziumRow);
    }

    public Spelling inDebeziumRow() {
        return new Spelling(zone, unit, decimals, schema, true);
    }

    /** Whether only the column's type tells which of Debezium's encodings the value has. */
    boolean isUndescribedDebezium() {
        return isDebeziumRow && schema.equals(ConnectSchema.UNKNOWN);
    }
}
