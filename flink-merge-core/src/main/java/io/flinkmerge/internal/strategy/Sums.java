package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.strategy.ColumnMergers.Combiner;

import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;

import java.math.BigInteger;

/** INCREMENT for each numeric type. A sum that the type cannot hold is an error. */
final class Sums {

    private Sums() {}

    static Combiner of(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case TINYINT -> integers(type, Byte.MIN_VALUE, Byte.MAX_VALUE);
            case SMALLINT -> integers(type, Short.MIN_VALUE, Short.MAX_VALUE);
            case INTEGER -> integers(type, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case BIGINT -> integers(type, Long.MIN_VALUE, Long.MAX_VALUE);
            case DECIMAL -> decimals((DecimalType) type);
            case FLOAT ->
                    (stored, incoming, out) -> {
                        float sum = stored.asFloat() + incoming.asFloat();
                        checkFinite(type, stored.asFloat(), incoming.asFloat(), sum);
                        out.writeFloat(sum);
                    };
            case DOUBLE ->
                    (stored, incoming, out) -> {
                        double sum = stored.asDouble() + incoming.asDouble();
                        checkFinite(type, stored.asDouble(), incoming.asDouble(), sum);
                        out.writeDouble(sum);
                    };
            default -> throw new IllegalArgumentException("Not numeric: " + type);
        };
    }

    private static Combiner integers(LogicalType type, long min, long max) {
        return (stored, incoming, out) -> {
            long sum = Math.addExact(stored.asLong(), incoming.asLong());
            if (sum < min || sum > max) {
                throw overflow(type);
            }
            out.writeLong(sum);
        };
    }

    private static Combiner decimals(DecimalType type) {
        BigInteger max = BigInteger.TEN.pow(type.getPrecision()).subtract(BigInteger.ONE);
        if (DecimalData.isCompact(type.getPrecision())) {
            return integers(type, -max.longValue(), max.longValue());
        }
        return (stored, incoming, out) -> {
            BigInteger sum = stored.asBigInteger().add(incoming.asBigInteger());
            if (sum.abs().compareTo(max) > 0) {
                throw overflow(type);
            }
            out.write(sum.toByteArray());
        };
    }

    private static void checkFinite(LogicalType type, double stored, double incoming, double sum) {
        if (Double.isInfinite(sum) && Double.isFinite(stored) && Double.isFinite(incoming)) {
            throw overflow(type);
        }
    }

    private static ArithmeticException overflow(LogicalType type) {
        return new ArithmeticException(type.asSummaryString() + " overflow");
    }
}
