package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.types.DefaultValues;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.jspecify.annotations.Nullable;

import java.util.Objects;
import java.util.Optional;

/** APPEND joins arrays, and keeps the last {@code limit} elements. It decodes none of them. */
record Append(int limit) implements Strategy {

    static final Definition DEFINITION =
            Definition.of("APPEND", (arguments, jsonMode) -> parse(arguments), "collect");

    private static Append parse(String arguments) {
        return new Append(
                arguments.isBlank()
                        ? Arguments.NO_LIMIT
                        : Arguments.limit(arguments, "APPEND(10)"));
    }

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        return type.is(LogicalTypeRoot.ARRAY) ? null : "an ARRAY";
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        int cell = column.cell();
        return (incoming, row) -> {
            Cell stored = Objects.requireNonNullElse(row.before().valueOrNull(cell), Cell.NO_BYTES);
            Cell added = incoming;
            if (limit != Arguments.NO_LIMIT) {
                added = incoming.lastChildren(limit);
                stored = stored.lastChildren(limit - added.childCount());
            }
            row.replace(cell).writeJoined(stored, added);
        };
    }

    @Override
    public boolean accumulates() {
        return true;
    }

    @Override
    public boolean isHarmlessDefault(Object value, LogicalType type) {
        return value.equals(DefaultValues.ofType(type));
    }

    @Override
    public Optional<VersionRule> versionRule() {
        return Optional.of(new VersionRule.Sequence(limit));
    }

    @Override
    public String toString() {
        return limit == Arguments.NO_LIMIT ? "APPEND" : "APPEND(" + limit + ")";
    }
}
