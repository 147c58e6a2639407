package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.types.DefaultValues;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.strategy.JsonMode;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** MERGE_JSON merges JSON objects that are held as text, maps or rows. */
record MergeJson(JsonMode mode) implements Strategy {

    static final Definition DEFINITION = Definition.of("MERGE_JSON", MergeJson::parse, "merge_map");

    private static MergeJson parse(String arguments, JsonMode tableMode) {
        return new MergeJson(arguments.isBlank() ? tableMode : mode(arguments.strip()));
    }

    private static JsonMode mode(String text) {
        for (JsonMode mode : JsonMode.values()) {
            if (Names.of(mode).equalsIgnoreCase(text.replace('_', '-'))) {
                return mode;
            }
        }
        List<String> names = Stream.of(JsonMode.values()).map(Names::of).toList();
        throw new IllegalArgumentException("unknown mode. " + Names.choices(text, names));
    }

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        return type.isAnyOf(LogicalTypeRoot.VARCHAR, LogicalTypeRoot.MAP, LogicalTypeRoot.ROW)
                ? null
                : "STRING, MAP or ROW";
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        return keepsIndex(column.type())
                ? new JsonTextMerger(column.cell(), column.indexCell(), mode)
                : new StructureMerger(column.cell(), column.type(), mode);
    }

    @Override
    public boolean isSafeToReplay() {
        return true;
    }

    @Override
    public boolean isHarmlessDefault(Object value, LogicalType type) {
        return value.equals(DefaultValues.ofType(type)) || value.toString().strip().equals("{}");
    }

    @Override
    public Optional<VersionRule> versionRule() {
        return Optional.of(new VersionRule.Paths(mode));
    }

    @Override
    public boolean keepsIndex(LogicalType type) {
        return type.is(LogicalTypeRoot.VARCHAR);
    }

    @Override
    public String toString() {
        return "MERGE_JSON(" + Names.of(mode) + ")";
    }
}
