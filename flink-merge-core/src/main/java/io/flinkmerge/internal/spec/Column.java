package io.flinkmerge.internal.spec;

import io.flinkmerge.internal.strategy.Strategy;

import org.apache.flink.table.types.logical.LogicalType;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.util.function.Predicate;

/**
 * A column with all that the specification says about it.
 *
 * @param position its place in the schema
 * @param type its type as state holds it
 * @param strategy how it merges, which matters for {@link Role#VALUE} only
 * @param family the family that it belongs to or versions
 */
public record Column(
        String name,
        int position,
        LogicalType type,
        Role role,
        Strategy strategy,
        @Nullable Family family)
        implements Serializable {

    /** What a column is for. */
    public enum Role {
        KEY,
        COMPARISON,
        FAMILY_COMPARISON,
        VALUE,
        /** Neither stored nor written. */
        EVENT_ONLY
    }

    public boolean is(Role other) {
        return role == other;
    }

    /** Whether this is a value column whose strategy has the property. */
    public boolean mergesBy(Predicate<Strategy> property) {
        return role == Role.VALUE && property.test(strategy);
    }
}
