package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Column;
import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Declares a workload's tables in SQL. */
final class Tables {
    /** The options of a table that reads the {@link Rig}'s target, and writes to its sink. */
    static final Map<String, String> GENERATED = Map.of("connector", "generated");

    static final String KEY = ", PRIMARY KEY (id) NOT ENFORCED";

    private Tables() {}

    /** Declares {@code events}, or for several producers {@code events0} and so on. */
    static void createEvents(TableEnvironment tables, Rig rig) {
        Workload workload = rig.trial().workload();
        int producers = rig.producers().size();
        for (int i = 0; i < producers; i++) {
            create(
                    tables,
                    producers == 1 ? "events" : "events" + i,
                    columns(workload) + constraintsOf(workload),
                    Map.of("connector", "generated", "feed", Integer.toString(i)));
        }
    }

    static void createKeyed(
            TableEnvironment tables, String name, Workload workload, Map<String, String> options) {
        create(tables, name, columns(workload) + KEY, options);
    }

    /** Returns an INSERT for each producer. If there are several, each lists its own columns. */
    static StatementSet insertEvents(TableEnvironment tables, Rig rig, String target) {
        StatementSet inserts = tables.createStatementSet();
        int producers = rig.producers().size();
        if (producers == 1) {
            return inserts.addInsertSql("INSERT INTO %s SELECT * FROM events".formatted(target));
        }
        for (int i = 0; i < producers; i++) {
            String columns = list(rig.trial().workload().part(i, producers), Column::name);
            inserts.addInsertSql(
                    "INSERT INTO %s (id, %s) SELECT id, %s FROM events%d"
                            .formatted(target, columns, columns, i));
        }
        return inserts;
    }

    /** Lists an expression for each value column. */
    static String forEachValue(Workload workload, Function<Column, String> expression) {
        return list(workload.valueColumns(), expression);
    }

    /** Declares the value columns and the time. */
    static String values(Workload workload) {
        return forEachValue(
                        workload, column -> column.name() + " " + column.type().asSummaryString())
                + ", ts TIMESTAMP(3)";
    }

    static String columns(Workload workload) {
        return "id BIGINT NOT NULL, " + values(workload);
    }

    static void create(
            TableEnvironment tables, String name, String schema, Map<String, String> options) {
        tables.executeSql(definition(name, schema, options));
    }

    static String definition(String name, String schema, Map<String, String> options) {
        String with =
                options.entrySet().stream()
                        .map(
                                option ->
                                        literal(option.getKey())
                                                + " = "
                                                + literal(option.getValue()))
                        .collect(Collectors.joining(", "));
        return "CREATE TABLE %s (%s) WITH (%s)".formatted(name, schema, with);
    }

    /** What follows the columns of a table of events. */
    static String constraintsOf(Workload workload) {
        String key = workload.updating() ? KEY : "";
        return workload.outOfOrder()
                ? "%s, WATERMARK FOR ts AS ts - INTERVAL '%d' SECOND"
                        .formatted(key, Workload.MAX_DELAY.toSeconds())
                : key;
    }

    private static String list(List<Column> columns, Function<Column, String> expression) {
        return columns.stream().map(expression).collect(Collectors.joining(", "));
    }

    private static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }
}
