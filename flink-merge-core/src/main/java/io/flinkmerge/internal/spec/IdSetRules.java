package io.flinkmerge.internal.spec;

import io.flinkmerge.internal.strategy.CountOf;
import io.flinkmerge.internal.strategy.IdSet;
import io.flinkmerge.internal.types.Names;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.ArrayType;

import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The rules for the columns that go with a BITMAP or an HLL. */
final class IdSetRules {

    private final Settings settings;
    private final List<Column> columns;

    private IdSetRules(Settings settings, List<Column> columns) {
        this.settings = settings;
        this.columns = columns;
    }

    static void check(Settings settings, List<Column> columns) {
        IdSetRules rules = new IdSetRules(settings, columns);
        for (Column column : columns) {
            if (column.strategy() instanceof CountOf count) {
                rules.checkCount(column, rules.namedBy(column, count.column()));
            } else if (column.strategy() instanceof IdSet set && set.idColumn() != null) {
                checkIds(column, set, rules.namedBy(column, set.idColumn()));
            }
        }
    }

    /** The columns, and the sets whose ids come in one of them. */
    static List<Column> withSetsFedBy(Collection<Column> supplied, CheckedSpec spec) {
        Stream<Column> sets =
                spec.columns().stream()
                        .filter(
                                column ->
                                        column.strategy() instanceof IdSet set
                                                && set.idColumn() != null
                                                && supplied.contains(spec.column(set.idColumn())));
        return Stream.concat(supplied.stream(), sets).toList();
    }

    static boolean holdsIds(String name, List<Column> columns) {
        return columns.stream()
                .anyMatch(
                        column ->
                                column.strategy() instanceof IdSet set
                                        && name.equals(set.idColumn()));
    }

    private static void checkIds(Column column, IdSet set, Column ids) {
        if (!ids.is(Column.Role.EVENT_ONLY)) {
            throw invalid(
                    column, "a default strategy takes no column of ids. Give it to one column.");
        }
        String needed =
                set.unmetNeedOfId(
                        ids.type() instanceof ArrayType array
                                ? array.getElementType()
                                : ids.type());
        if (needed != null) {
            throw invalid(
                    column,
                    String.format(
                            "column '%s' is %s, but it needs %s.",
                            ids.name(), ids.type().asSummaryString(), needed));
        }
    }

    private void checkCount(Column count, Column counted) {
        if (!counted.mergesBy(IdSet.class::isInstance)) {
            throw invalid(
                    count,
                    "it counts a column whose strategy is BITMAP or HLL. Set '"
                            + Settings.COLUMN_STRATEGY
                            + counted.name()
                            + "' to one of them.");
        }
        checkListedTogether(Settings.WRITE_COLUMNS, settings.writeColumns, count, counted);
        checkListedTogether(Settings.UPDATE_COLUMNS, settings.updateColumns, count, counted);
    }

    /** A count that reached the target without its ids could not be continued. */
    private static void checkListedTogether(
            String option, @Nullable List<String> names, Column count, Column counted) {
        if (names != null && names.contains(count.name()) != names.contains(counted.name())) {
            throw Names.invalid(
                    option,
                    names,
                    String.format(
                            "column '%s' is the count of column '%s'. Name both or neither.",
                            count.name(), counted.name()));
        }
    }

    private Column namedBy(Column column, String name) {
        ColumnResolver.checkExists(
                settings.schema, Settings.COLUMN_STRATEGY + column.name(), column.strategy(), name);
        return columns.get(settings.schema.getFieldIndex(name));
    }

    private static ValidationException invalid(Column column, String problem) {
        return Names.invalid(Settings.COLUMN_STRATEGY + column.name(), column.strategy(), problem);
    }
}
