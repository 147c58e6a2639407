package io.flinkmerge.table.internal.connector;

import io.flinkmerge.format.MergeJsonFormatOptions;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.types.PlanningWarnings;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.table.MergeOptions;

import org.apache.flink.table.types.logical.RowType;

import java.util.List;

/** The columns that the {@code merge-json} format fills in, as a merge table takes them. */
final class MessageColumns {

    private static final String SUPPLIED = MergeJsonFormatOptions.SUPPLIED_COLUMN.defaultValue();
    private static final String ERROR = MergeJsonFormatOptions.ERROR_COLUMN.defaultValue();
    private static final String DELETE = MergeJsonFormatOptions.DELETE_COLUMN.defaultValue();

    private MessageColumns() {}

    /**
     * The default names that have a role in a table. One that states neither option may predate
     * these names, and hold ordinary columns by them.
     */
    static List<String> namesUnder(TableOptions options) {
        if (options.text(MergeOptions.PRIMARY_KEY).isEmpty()
                && options.text(MergeOptions.NULLS).isEmpty()) {
            return List.of();
        }
        return options.text(MergeOptions.SUPPLIED_COLUMN).isEmpty()
                ? List.of(SUPPLIED, ERROR, DELETE)
                : List.of(ERROR, DELETE);
    }

    /** Gives the format's default names their roles. */
    static void readByName(List<String> all, TableOptions options, MergeSpecBuilder spec) {
        List<String> columns = namesUnder(options).stream().filter(all::contains).toList();
        if (columns.contains(SUPPLIED)) {
            spec.suppliedColumn(SUPPLIED).supplyAllValues().nulls(NullMode.CLEAR);
        }
        if (columns.contains(ERROR)) {
            spec.errorColumn(ERROR);
        }
        if (columns.contains(DELETE)) {
            spec.deleteColumn(DELETE);
        }
    }

    /** Warns where an INSERT's messages would not be treated as these columns say. */
    static void checkInsert(CheckedSpec spec, List<Column> inserted) {
        for (Column column : inserted) {
            if (column.is(Column.Role.VALUE)
                    && List.of(SUPPLIED, ERROR, DELETE).contains(column.name())) {
                PlanningWarnings.warn(
                        String.format(
                                "Column '%s' is stored as a value, and the merge does not act on it. If the merge-json format fills it in, replace the PRIMARY KEY clause with '%s'.",
                                column.name(), MergeOptions.PRIMARY_KEY.key()));
            }
        }
        spec.errorColumn().filter(inserted::contains).ifPresent(error -> checkNullable(spec));
    }

    private static void checkNullable(CheckedSpec spec) {
        List<String> required =
                spec.schema().getFields().stream()
                        .filter(field -> !field.getType().isNullable())
                        .map(RowType.RowField::getName)
                        .toList();
        if (!required.isEmpty()) {
            PlanningWarnings.warn(
                    String.format(
                            "An unreadable message has no value for '%s', so Flink's NOT NULL check stops it before it can be rejected. Remove NOT NULL, and replace a PRIMARY KEY clause with '%s'.",
                            String.join("', '", required), MergeOptions.PRIMARY_KEY.key()));
        }
    }
}
