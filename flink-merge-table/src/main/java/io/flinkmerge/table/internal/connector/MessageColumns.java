package io.flinkmerge.table.internal.connector;

import io.flinkmerge.format.MergeJsonFormatOptions;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.table.MergeOptions;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.RowType;

import java.util.List;
import java.util.Optional;

/** The columns that the {@code merge-json} format fills in, as a merge table takes them. */
final class MessageColumns {

    static final String SUPPLIED = MergeJsonFormatOptions.SUPPLIED_COLUMN.defaultValue();
    private static final String ERROR = MergeJsonFormatOptions.ERROR_COLUMN.defaultValue();
    private static final String DELETE = MergeJsonFormatOptions.DELETE_COLUMN.defaultValue();

    static final List<String> NAMES = List.of(SUPPLIED, ERROR, DELETE);

    private MessageColumns() {}

    /** Gives the format's default names their roles. */
    static void read(List<String> columns, TableOptions options, MergeSpecBuilder spec) {
        if (suppliesByName(columns, options)) {
            spec.suppliedColumn(SUPPLIED);
            if (options.text(MergeOptions.NULLS).isEmpty()) {
                spec.nulls(NullMode.CLEAR);
            }
        }
        if (goesByName(ERROR, MergeOptions.ERROR_COLUMN, columns, options)) {
            spec.errorColumn(ERROR);
        }
        if (goesByName(DELETE, MergeOptions.DELETE_COLUMN, columns, options)) {
            spec.deleteColumn(DELETE);
        }
    }

    /** Whether the supplied column is the format's, beside which every value counts as supplied. */
    static boolean suppliesByName(List<String> columns, TableOptions options) {
        return goesByName(SUPPLIED, MergeOptions.SUPPLIED_COLUMN, columns, options);
    }

    /**
     * Whether Flink's NOT NULL check must make way. An unreadable message has no values, and would
     * be stopped or dropped there before it could be rejected. The merge checks for NULL itself.
     *
     * @param checksLengths whether Flink checks lengths in the same step, which must then stay
     */
    static boolean skipsConstraints(
            CheckedSpec spec, List<Column> inserted, boolean checksLengths) {
        List<String> required =
                spec.schema().getFields().stream()
                        .filter(field -> !field.getType().isNullable())
                        .map(RowType.RowField::getName)
                        .toList();
        boolean skips =
                !required.isEmpty() && spec.errorColumn().filter(inserted::contains).isPresent();
        if (skips && checksLengths) {
            throw new ValidationException(
                    String.format(
                            "An unreadable message has no value for '%s', so Flink's check of lengths and NOT NULL would stop it before it can be rejected. Remove NOT NULL, and replace a PRIMARY KEY clause with '%s'.",
                            String.join("', '", required), MergeOptions.PRIMARY_KEY.key()));
        }
        return skips;
    }

    private static boolean goesByName(
            String name, ConfigOption<String> option, List<String> columns, TableOptions options) {
        Optional<String> stated = options.text(option);
        if (columns.contains(name)
                && stated.filter(other -> !other.strip().equals(name)).isPresent()) {
            throw Names.invalid(
                    option.key(),
                    stated.orElseThrow(),
                    "column '"
                            + name
                            + "' has that role by its name. Remove the option, or rename that column.");
        }
        return columns.contains(name) && stated.isEmpty();
    }
}
