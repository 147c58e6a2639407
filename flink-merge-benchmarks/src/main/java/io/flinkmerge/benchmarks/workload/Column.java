package io.flinkmerge.benchmarks.workload;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.BigIntType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.VarCharType;

/** A column of a workload. */
public record Column(String name, Role role) {
    public static final int TIME_PRECISION = 3;

    /** A column's type and how it folds. Every role keeps the stored value over a NULL. */
    public enum Role {
        NUMBER,
        TEXT,
        COUNTER,
        DOCUMENT,
        LIST,
        TIME
    }

    public LogicalType type() {
        return switch (role) {
            case NUMBER, COUNTER -> new BigIntType();
            case TEXT, DOCUMENT -> VarCharType.STRING_TYPE;
            case LIST -> new ArrayType(new BigIntType());
            case TIME -> new TimestampType(TIME_PRECISION);
        };
    }
}
