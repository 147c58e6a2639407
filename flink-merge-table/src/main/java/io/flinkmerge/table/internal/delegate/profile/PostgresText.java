package io.flinkmerge.table.internal.delegate.profile;

import io.flinkmerge.table.internal.flink.Compatibility;

import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType.RowField;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

import static java.util.stream.Collectors.joining;

/** Has PostgreSQL turn jsonb, uuid and the like into text, for a JDBC connector that cannot. */
final class PostgresText {

    private PostgresText() {}

    /**
     * Replaces the table with a query that gives the chosen STRING columns as text. Names stay
     * unquoted, as the connector's dialect leaves them.
     */
    static void convert(
            Map<String, String> options, ProfiledTable table, Predicate<String> chosen) {
        List<RowField> fields = table.rowType().getFields();
        Predicate<RowField> converted =
                field ->
                        field.getType().is(LogicalTypeFamily.CHARACTER_STRING)
                                && chosen.test(field.getName());
        if (Compatibility.jdbcReadsAnyTypeAsText()
                || !options.getOrDefault("url", "").startsWith("jdbc:postgresql:")
                || fields.stream().noneMatch(converted)) {
            return;
        }
        String columns =
                fields.stream()
                        .map(
                                field ->
                                        converted.test(field)
                                                ? asText(field.getName())
                                                : field.getName())
                        .collect(joining(", "));
        options.computeIfPresent(
                "table-name",
                (option, name) -> "(SELECT " + columns + " FROM " + name + ") AS converted");
    }

    /** Unlike a cast, concat keeps the padding of a char(n). */
    private static String asText(String column) {
        return String.format("CASE WHEN %1$s IS NOT NULL THEN concat(%1$s) END AS %1$s", column);
    }
}
