package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Column;
import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.table.api.TableEnvironment;

import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Declares a workload's tables in SQL. */
final class Tables {
    private Tables() {}

    /** Declares {@code events}. */
    static void createEvents(TableEnvironment tables, Workload workload) {
        String watermark =
                workload.outOfOrder()
                        ? ", WATERMARK FOR ts AS ts - INTERVAL '%d' SECOND"
                                .formatted(Workload.MAX_DELAY.toSeconds())
                        : "";
        create(
                tables,
                "events",
                columns(workload) + watermark,
                Map.of("connector", "generated", "feed", "events"));
    }

    /** Declares {@code target}, which has a primary key. */
    static void createTarget(
            TableEnvironment tables, Workload workload, Map<String, String> options) {
        create(tables, "target", columns(workload) + ", PRIMARY KEY (id) NOT ENFORCED", options);
    }

    /** Lists an expression for each value column. */
    static String forEachValue(Workload workload, Function<Column, String> expression) {
        return workload.valueColumns().stream().map(expression).collect(Collectors.joining(", "));
    }

    private static String columns(Workload workload) {
        return "id BIGINT NOT NULL, %s, ts TIMESTAMP(3)"
                .formatted(
                        forEachValue(
                                workload,
                                column -> column.name() + " " + column.type().asSummaryString()));
    }

    private static void create(
            TableEnvironment tables, String name, String schema, Map<String, String> options) {
        String with =
                options.entrySet().stream()
                        .map(
                                option ->
                                        literal(option.getKey())
                                                + " = "
                                                + literal(option.getValue()))
                        .collect(Collectors.joining(", "));
        tables.executeSql("CREATE TABLE %s (%s) WITH (%s)".formatted(name, schema, with));
    }

    private static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
