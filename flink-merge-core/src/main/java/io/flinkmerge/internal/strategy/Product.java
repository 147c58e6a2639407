package io.flinkmerge.internal.strategy;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

import org.jspecify.annotations.Nullable;

import java.util.Optional;

/** PRODUCT multiplies numbers. A DECIMAL is rounded to its scale at each step, half up. */
record Product() implements Strategy {

    static final Definition DEFINITION = Definition.withoutArguments(new Product());

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        return type.is(LogicalTypeFamily.NUMERIC) ? null : "a numeric type";
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        return Combiner.merger(column, Arithmetic.MULTIPLY.on(column.type()));
    }

    @Override
    public boolean accumulates() {
        return true;
    }

    @Override
    public Optional<VersionRule> versionRule() {
        return Optional.of(new VersionRule.Commutative());
    }

    @Override
    public String toString() {
        return "PRODUCT";
    }
}
