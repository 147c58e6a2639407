package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.types.DefaultValues;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.internal.types.StoredTypes;
import io.flinkmerge.strategy.JsonMode;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static java.util.stream.Collectors.joining;

/**
 * MERGE_JSON merges JSON that is held as text or VARIANT, and maps and rows like JSON objects.
 *
 * @param arrays the arrays that merge by key, by the names that lead to them
 */
record MergeJson(JsonMode mode, Map<List<String>, ArrayKey> arrays) implements Strategy {

    static final Definition DEFINITION = Definition.of("MERGE_JSON", MergeJson::parse, "merge_map");

    private static final String EXAMPLE = "MERGE_JSON(append, $.addresses = MERGE_BY(id))";

    private static MergeJson parse(String text, JsonMode tableMode) {
        List<String> arguments = Arguments.split(text, ',');
        boolean namesMode = !arguments.isEmpty() && !arguments.get(0).startsWith("$");
        JsonMode mode = namesMode ? Names.parse(arguments.remove(0), JsonMode.class) : tableMode;
        Map<List<String>, ArrayKey> arrays = new LinkedHashMap<>();
        for (String argument : arguments) {
            List<String> sides = Arguments.split(argument, '=');
            if (sides.size() != 2 || !sides.get(0).startsWith("$.")) {
                throw badArray();
            }
            List<String> path = path(sides.get(0));
            checkPath(path, mode, arrays.keySet());
            arrays.put(path, arrayKey(Arguments.call(sides.get(1))));
        }
        return new MergeJson(mode, arrays);
    }

    private static List<String> path(String text) {
        return Arguments.split(text, '.').stream().skip(1).map(Arguments::name).toList();
    }

    private static ArrayKey arrayKey(Arguments.Call call) {
        boolean merges = call.name().equalsIgnoreCase(ArrayKey.name(true));
        if (!merges && !call.name().equalsIgnoreCase(ArrayKey.name(false))) {
            throw badArray();
        }
        return ArrayKey.parse(merges, call.arguments());
    }

    private static IllegalArgumentException badArray() {
        return new IllegalArgumentException(
                "after the mode, give each array a path and UPSERT_BY or MERGE_BY, as in "
                        + EXAMPLE
                        + ".");
    }

    private static void checkPath(List<String> path, JsonMode mode, Set<List<String>> others) {
        if (PathMerger.takes(mode) || (mode == JsonMode.OVERRIDE && path.size() > 1)) {
            throw new IllegalArgumentException(
                    String.format(
                            "mode '%s' cannot merge %s by key. Use 'append' or 'merge-patch'.",
                            Names.of(mode), spell(path)));
        }
        for (List<String> other : others) {
            int shared = Math.min(path.size(), other.size());
            if (path.subList(0, shared).equals(other.subList(0, shared))) {
                throw new IllegalArgumentException(
                        String.format(
                                "%s and %s overlap. Name each array once, and none inside another.",
                                spell(other), spell(path)));
            }
        }
    }

    private static String spell(List<String> path) {
        return path.stream().map(Names::identifier).collect(joining(".", "$.", ""));
    }

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        if (type.is(LogicalTypeRoot.VARCHAR) || StoredTypes.isVariant(type)) {
            return null;
        }
        if (PathMerger.takes(mode)) {
            return "STRING or VARIANT in mode '" + Names.of(mode) + "'";
        }
        if (!arrays.isEmpty()) {
            return "STRING or VARIANT";
        }
        return type.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.ROW)
                ? null
                : "STRING, MAP or ROW, or VARIANT";
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        if (StoredTypes.isVariant(column.type())) {
            return new VariantMerger(column, this);
        } else if (!column.type().is(LogicalTypeRoot.VARCHAR)) {
            return new StructureMerger(mode).of(column);
        } else if (PathMerger.takes(mode)) {
            return new PathMerger(column, mode);
        }
        return arrays.isEmpty()
                ? new JsonTextMerger(column, mode)
                : new KeyedDocumentMerger(column, mode, arrays);
    }

    @Override
    public Optional<ColumnMerger> withdrawal(ColumnSlot column) {
        if (!hasWithdrawal()) {
            return Optional.empty();
        } else if (StoredTypes.isVariant(column.type())) {
            return Optional.of(Remainder.merger(column, new JsonRemainder(this)::ofVariant));
        } else if (column.type().is(LogicalTypeRoot.VARCHAR)) {
            return Optional.of(Remainder.ofIndexed(column, new JsonRemainder(this)::ofText));
        }
        StructureMerger structures = new StructureMerger(mode);
        return Optional.of(
                Remainder.merger(
                        column,
                        (stored, patch) -> structures.without(column.type(), stored, patch)));
    }

    @Override
    public boolean hasWithdrawal() {
        return !PathMerger.takes(mode);
    }

    /** A result shows neither the keys that were removed, nor that a nested object was replaced. */
    @Override
    public boolean isAssociative() {
        return mode == JsonMode.OVERRIDE && arrays.isEmpty();
    }

    @Override
    public Strategy keepingRemovals() {
        Map<List<String>, ArrayKey> keeping = new LinkedHashMap<>(arrays);
        keeping.replaceAll((path, key) -> key.withoutDeletes());
        return new MergeJson(keepingNulls(mode), keeping);
    }

    static JsonMode keepingNulls(JsonMode mode) {
        return mode == JsonMode.MERGE_PATCH ? JsonMode.APPEND : mode;
    }

    @Override
    public Optional<String> indexForm(LogicalType type) {
        return type.is(LogicalTypeRoot.VARCHAR)
                ? Optional.of(arrays.isEmpty() ? "" : toString())
                : Optional.empty();
    }

    @Override
    public boolean takesPath(int depth) {
        return depth == 1 || mode != JsonMode.OVERRIDE;
    }

    @Override
    public boolean accumulates() {
        return PathMerger.takes(mode);
    }

    @Override
    public boolean isSafeToReplay() {
        return !PathMerger.takes(mode)
                && arrays.values().stream().allMatch(ArrayKey::isSafeToReplay);
    }

    @Override
    public boolean isHarmlessDefault(Object value, LogicalType type) {
        return value.toString().strip().equals("{}")
                || (!PathMerger.takes(mode) && value.equals(DefaultValues.ofType(type)));
    }

    @Override
    public Optional<VersionRule> versionRule() {
        return PathMerger.takes(mode)
                        || arrays.values().stream()
                                .anyMatch(key -> key.isBounded() || key.isVersioned())
                ? Optional.empty()
                : Optional.of(new VersionRule.Paths(mode, arrays));
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("MERGE_JSON(").append(Names.of(mode));
        arrays.forEach((path, key) -> text.append(", " + spell(path) + " = " + key));
        return text.append(')').toString();
    }
}
