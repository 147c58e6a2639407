package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.CellCodec;
import io.flinkmerge.internal.types.ExternalValues;
import io.flinkmerge.strategy.CustomStrategy;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.logical.LogicalType;

import org.jspecify.annotations.Nullable;

import java.util.Optional;

/** A user's own strategy, which is handed Java objects in place of cells. */
record Custom<T>(CustomStrategy<T> strategy) implements Strategy {

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        Class<T> valueClass = strategy.valueClass();
        boolean fits =
                declaredType.supportsInputConversion(valueClass)
                        && declaredType.supportsOutputConversion(valueClass)
                        && strategy.supports(declaredType);
        return fits ? null : "a type that it supports as " + valueClass.getSimpleName();
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        Class<T> valueClass = strategy.valueClass();
        CellCodec codec = CellCodec.of(column.type());
        ExternalValues values =
                new ExternalValues(
                        DataTypes.of(column.declaredType()).bridgedTo(valueClass),
                        column.classLoader());
        return Combiner.merger(
                column,
                (stored, incoming, out) -> {
                    T merged =
                            strategy.merge(
                                    valueClass.cast(values.toExternal(codec.read(stored))),
                                    valueClass.cast(values.toExternal(codec.read(incoming))));
                    codec.write(merged == null ? null : values.toInternal(merged), out);
                });
    }

    @Override
    public boolean isSafeToReplay() {
        return strategy.isSafeToReplay();
    }

    @Override
    public Optional<VersionRule> versionRule() {
        return strategy.isOrderIndependent()
                ? Optional.of(new VersionRule.Commutative())
                : Optional.empty();
    }

    @Override
    public String toString() {
        return strategy.name();
    }
}
