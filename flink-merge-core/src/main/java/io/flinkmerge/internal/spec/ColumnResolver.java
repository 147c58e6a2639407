package io.flinkmerge.internal.spec;

import io.flinkmerge.internal.spec.Column.Role;
import io.flinkmerge.internal.spec.Settings.Named;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.internal.types.StoredTypes;
import io.flinkmerge.strategy.CustomStrategy;
import io.flinkmerge.strategy.JsonMode;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.strategy.MergeStrategy.Kind;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives every column one role and a strategy that fits it, or says why it cannot. */
final class ColumnResolver {

    private record Claim(String option, Role role, @Nullable Family family) {}

    private final Settings settings;
    private final Map<String, Claim> claims = new HashMap<>();
    private final Map<String, MergeStrategy> strategies = new HashMap<>();

    private ColumnResolver(Settings settings) {
        this.settings = settings;
    }

    static List<Column> resolve(Settings settings) {
        ColumnResolver resolver = new ColumnResolver(settings);
        resolver.assignRoles();
        resolver.assignStrategies();
        return IntStream.range(0, settings.schema.getFieldCount())
                .mapToObj(resolver::column)
                .toList();
    }

    /** Refuses a list that is empty, repeats a column, or names one that the schema lacks. */
    static void checkNames(RowType schema, String option, List<String> names) {
        if (names.isEmpty()) {
            throw Names.invalid(option, names, "it must name at least one column.");
        }
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            checkExists(schema, option, names, name);
            if (!seen.add(name)) {
                throw Names.invalid(option, names, "column '" + name + "' is given twice.");
            }
        }
    }

    static void checkExists(RowType schema, String option, Object value, String name) {
        if (schema.getFieldIndex(name) < 0) {
            String choices = Names.choices(name, schema.getFieldNames());
            throw Names.invalid(option, value, "unknown column '" + name + "'. " + choices);
        }
    }

    private void assignRoles() {
        if (settings.primaryKey.isEmpty()) {
            throw new ValidationException(
                    "A merge needs a primary key, which says what row an event belongs to. Declare"
                            + " PRIMARY KEY (...) NOT ENFORCED, or call primaryKey(...) in Java.");
        }
        claim(Settings.PRIMARY_KEY, settings.primaryKey, Role.KEY, null);
        claim(Settings.COMPARISON_COLUMNS, settings.comparisonColumns, Role.COMPARISON, null);
        claim(Settings.DELETE_COLUMN, listOf(settings.deleteColumn), Role.EVENT_ONLY, null);
        claim(Settings.SUPPLIED_COLUMN, listOf(settings.suppliedColumn), Role.EVENT_ONLY, null);
        claim(Settings.EVENT_COLUMNS, settings.eventColumns, Role.EVENT_ONLY, null);
        Set<String> familyNames = new HashSet<>();
        for (Family family : settings.families) {
            String option = Settings.columnsOption(family);
            if (family.name().isEmpty() || !familyNames.add(family.name())) {
                throw Names.invalid(option, family.columns(), "give each family its own name.");
            }
            checkNames(settings.schema, option, family.columns());
            List<String> versions = family.comparisonColumns();
            claim(Settings.comparisonOption(family), versions, Role.FAMILY_COMPARISON, family);
            List<String> values = new ArrayList<>(family.columns());
            values.removeAll(versions);
            claim(option, values, Role.VALUE, family);
        }
    }

    private void claim(String option, List<String> names, Role role, @Nullable Family family) {
        if (names.isEmpty()) {
            return;
        }
        checkNames(settings.schema, option, names);
        for (String name : names) {
            Claim earlier = claims.putIfAbsent(name, new Claim(option, role, family));
            if (earlier != null) {
                String rule =
                        family != null && earlier.family() != null
                                ? "A column cannot be in two families"
                                : "A column has one role";
                throw Names.invalid(
                        option,
                        names,
                        String.format(
                                "column '%s' is already %s. %s; remove it from one of them.",
                                name, describe(earlier), rule));
            }
        }
    }

    private void assignStrategies() {
        for (Named<MergeStrategy> given : settings.strategies) {
            String name = given.column();
            String option = Settings.COLUMN_STRATEGY + name;
            checkExists(settings.schema, option, given.value(), name);
            Claim claim = claims.get(name);
            if (claim != null && claim.role() != Role.VALUE) {
                throw Names.invalid(
                        option,
                        given.value(),
                        String.format(
                                "column '%s' is %s, which takes no strategy. Remove the option.",
                                name, describe(claim)));
            }
            if (strategies.put(name, given.value()) != null) {
                throw Names.invalid(
                        option, given.value(), "column '" + name + "' is given a strategy twice.");
            }
        }
    }

    private Column column(int position) {
        RowType.RowField field = settings.schema.getFields().get(position);
        String name = field.getName();
        Claim claim = claims.getOrDefault(name, new Claim("", Role.VALUE, null));
        MergeStrategy strategy = MergeStrategy.forceOverwrite();
        if (strategies.containsKey(name)) {
            strategy = checkFit(Settings.COLUMN_STRATEGY + name, strategies.get(name), field);
        } else if (claim.role() == Role.VALUE && claim.family() == null) {
            strategy = checkFit(Settings.DEFAULT_STRATEGY, settings.defaultStrategy, field);
        }
        if (strategy.kind() == Kind.MERGE_JSON && strategy.argument(JsonMode.class).isEmpty()) {
            strategy = MergeStrategy.mergeJson(settings.jsonMode);
        }
        return new Column(
                name, position, storedType(field), claim.role(), strategy, claim.family());
    }

    private static LogicalType storedType(RowType.RowField field) {
        try {
            return StoredTypes.of(field.getType());
        } catch (IllegalArgumentException unsupported) {
            throw new ValidationException(
                    String.format(
                            "Column '%s' holds the type %s, which a merge cannot store. Cast it.",
                            field.getName(), unsupported.getMessage()));
        }
    }

    private static MergeStrategy checkFit(
            String option, MergeStrategy strategy, RowType.RowField field) {
        if (strategy.argument(Integer.class).orElse(1) < 1) {
            throw Names.invalid(option, strategy, "the limit must be at least 1.");
        }
        String needed = unmetNeed(strategy, field);
        if (needed != null) {
            throw Names.invalid(
                    option,
                    strategy,
                    String.format(
                            "%s needs %s, but column '%s' is %s. Set '%s%3$s' to a strategy that"
                                    + " fits, or change the column's type.",
                            strategy,
                            needed,
                            field.getName(),
                            field.getType().asSummaryString(),
                            Settings.COLUMN_STRATEGY));
        }
        return strategy;
    }

    private static @Nullable String unmetNeed(MergeStrategy strategy, RowType.RowField field) {
        LogicalType type = storedType(field);
        return switch (strategy.kind()) {
            case OVERWRITE, FORCE_OVERWRITE, IGNORE -> null;
            case INCREMENT -> type.is(LogicalTypeFamily.NUMERIC) ? null : "a numeric type";
            case MAX, MIN -> StoredTypes.hasOrder(type) ? null : "a type that has an order";
            case APPEND, UNION -> type.is(LogicalTypeRoot.ARRAY) ? null : "an ARRAY";
            case MERGE_JSON ->
                    type.isAnyOf(LogicalTypeRoot.VARCHAR, LogicalTypeRoot.MAP, LogicalTypeRoot.ROW)
                            ? null
                            : "STRING, MAP or ROW";
            case CUSTOM -> {
                CustomStrategy<?> custom = strategy.argument(CustomStrategy.class).orElseThrow();
                Class<?> valueClass = custom.valueClass();
                boolean fits =
                        field.getType().supportsInputConversion(valueClass)
                                && field.getType().supportsOutputConversion(valueClass)
                                && custom.supports(field.getType());
                yield fits ? null : "a type that it supports as " + valueClass.getSimpleName();
            }
        };
    }

    private static String describe(Claim claim) {
        return switch (claim.role()) {
            case KEY -> "part of the primary key";
            case COMPARISON -> "a comparison column of the table ('" + claim.option() + "')";
            case FAMILY_COMPARISON -> "a comparison column of a family ('" + claim.option() + "')";
            case VALUE -> "in a family ('" + claim.option() + "')";
            case EVENT_ONLY -> "a column of events only ('" + claim.option() + "')";
        };
    }

    private static List<String> listOf(@Nullable String name) {
        return name == null ? List.of() : List.of(name);
    }
}
