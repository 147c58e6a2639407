package io.flinkmerge.table;

import io.flinkmerge.table.internal.connector.FunctionCase;
import io.flinkmerge.table.testing.CaseTable;
import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.ExceptionUtils;

import com.fasterxml.jackson.databind.JsonNode;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Runs the conformance cases of merge tables: on both backends, in batch mode, on read, and through
 * the keyed function.
 */
class ConformanceITCase {

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster();

    private static final Map<String, RowKind> KINDS =
            Stream.of(RowKind.values())
                    .collect(Collectors.toMap(RowKind::shortString, kind -> kind));

    static Stream<Named<JsonNode>> cases() {
        return load("examples", "reports", "pinot", "paimon", "json", "mixed", "version-order");
    }

    /** Some files try one strategy's answers, which no mode or backend bears on. */
    static Stream<Named<JsonNode>> streamingCases() {
        return Stream.concat(cases(), load("aggregates", "mongodb"));
    }

    private static Stream<Named<JsonNode>> load(String... files) {
        return Stream.of(files)
                .flatMap(file -> CaseTable.load(file).stream())
                .map(test -> Named.of(test.get("name").asText(), test));
    }

    /** The JSON cases differ in the text alone, and only a streaming job has a state backend. */
    static Stream<Named<JsonNode>> rocksDbCases() {
        return cases().filter(
                        test -> test.getName().matches("(mixed|report|coalesced|profile)-.*"));
    }

    static Stream<Named<JsonNode>> batchCases() {
        return cases().filter(
                        test ->
                                !needsStreaming(test.getPayload())
                                        && !test.getPayload().has("error"));
    }

    static Stream<Named<JsonNode>> functionCases() {
        return cases().filter(
                        test -> !test.getPayload().has("batch") && !test.getPayload().has("error"));
    }

    static Stream<Named<JsonNode>> readCases() {
        return batchCases()
                .filter(test -> !test.getName().matches("(json|pinot)-.*"))
                .filter(test -> test.getPayload().get("steps").size() == 1)
                .filter(test -> !test.getPayload().at("/steps/0").has("columns"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("streamingCases")
    void streamingGivesTheExpectedRows(JsonNode test) throws Exception {
        check(test, test.has("batch") ? SqlSession.batch() : new SqlSession());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rocksDbCases")
    void rocksDbGivesTheExpectedRows(JsonNode test) throws Exception {
        check(test, new SqlSession("state.backend.type", "rocksdb"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("batchCases")
    void batchModeGivesTheExpectedRows(JsonNode test) throws Exception {
        check(test, SqlSession.batch());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("readCases")
    void mergeOnReadGivesTheExpectedRows(JsonNode test) throws Exception {
        SqlSession sql = new SqlSession();
        CaseTable table = new CaseTable(test);
        TestTable rejects = TestTable.of();
        TestTable events = events(table, table.names(), test.at("/steps/0"));
        sql.create(
                "merged",
                table.columnsAndKey(),
                "'connector' = 'merge', " + events.options("source."),
                options(test, rejects));
        TestTable copy = sql.table("copied", table.columnsAndKey(), TestTable.of());

        sql.insert("INSERT INTO copied SELECT * FROM merged");

        table.assertHolds(copy, test.get("expect"));
        assertRejected(test, rejects);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("functionCases")
    void theFunctionGivesTheExpectedRows(JsonNode test) throws Exception {
        CaseTable table = new CaseTable(test);
        TestTable target = TestTable.of();
        TestTable rejects = TestTable.of();
        String time = test.at("/options/merge.comparison-columns").asText().split(",", -1)[0];
        try (FunctionCase function = new FunctionCase(test)) {
            for (JsonNode step : test.get("steps")) {
                List<String> listed =
                        step.has("columns") ? CaseTable.texts(step.get("columns")) : null;
                for (Row event :
                        events(table, listed == null ? table.names() : listed, step).changelog()) {
                    function.send(event, listed);
                    if (step.has("watermark-delay") && event.getField(time) instanceof Long at) {
                        function.advanceWatermark(at - step.get("watermark-delay").asLong());
                    }
                }
            }
            function.finish(target, rejects);
        }

        table.assertHolds(target, test.get("expect"));
        assertRejected(test, rejects);
    }

    private static void check(JsonNode test, SqlSession sql) throws Exception {
        CaseTable table = new CaseTable(test);
        TestTable rejects = TestTable.of();
        TestTable target = sql.mergeTable("merged", table.columnsAndKey(), options(test, rejects));
        List<String> inserts = new ArrayList<>();
        for (JsonNode step : test.get("steps")) {
            inserts.add(insert(sql, table, test, step));
        }
        if (test.has("error")) {
            Throwable failure = catchThrowable(() -> sql.insert(inserts.get(0)));
            assertThat(ExceptionUtils.findThrowable(failure, cause -> cause.getCause() == null))
                    .get(InstanceOfAssertFactories.THROWABLE)
                    .hasMessageContainingAll(
                            CaseTable.texts(test.get("error")).toArray(String[]::new));
            return;
        }
        if (test.has("together")) {
            sql.insert(inserts.toArray(String[]::new));
        } else {
            for (String insert : inserts) {
                sql.insert(insert);
            }
        }
        table.assertHolds(target, test.get("expect"));
        assertRejected(test, rejects);
    }

    private static String[] options(JsonNode test, TestTable rejects) {
        List<String> options = new ArrayList<>(List.of(rejects.options("rejects.")));
        test.get("options")
                .forEachEntry(
                        (key, value) ->
                                options.add(
                                        "'"
                                                + key
                                                + "' = '"
                                                + value.asText().replace("'", "''")
                                                + "'"));
        if (test.findValue("watermark-delay") != null) {
            // While a preload runs no event is late, and the cases count on some being so.
            options.add("'merge.preload' = 'never'");
        }
        return options.toArray(String[]::new);
    }

    private static String insert(SqlSession sql, CaseTable table, JsonNode test, JsonNode step)
            throws Exception {
        List<String> columns =
                step.has("columns") ? CaseTable.texts(step.get("columns")) : table.names();
        TestTable events = events(table, columns, step);
        if (step.has("watermark-delay")) {
            String time = test.at("/options/merge.comparison-columns").asText().split(",")[0];
            sql.table(
                    events.name(),
                    table.columns()
                            + ", at_time AS TO_TIMESTAMP_LTZ(`"
                            + time
                            + "`, 3), WATERMARK FOR at_time AS SOURCE_WATERMARK()",
                    events,
                    "'time-column' = '" + time + "'",
                    "'watermark-delay' = '" + step.get("watermark-delay") + "'");
        } else {
            sql.table(events.name(), table.columns(), events);
        }
        String list = CaseTable.quoted(columns);
        return String.format(
                "INSERT INTO merged %s SELECT %s FROM %s",
                step.has("columns") ? "(" + list + ")" : "", list, events.name());
    }

    private static TestTable events(CaseTable table, List<String> columns, JsonNode step)
            throws Exception {
        List<Row> rows = table.rows(columns, step.get("events"));
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i).setKind(KINDS.get(step.path("kinds").path(i).asText("+I")));
        }
        return TestTable.of(rows.toArray(Row[]::new));
    }

    private static void assertRejected(JsonNode test, TestTable rejects) {
        if (test.has("rejected")) {
            Map<Object, Long> expected = new HashMap<>();
            test.get("rejected")
                    .forEachEntry((reason, count) -> expected.put(reason, count.asLong()));
            assertThat(
                            rejects.changelog().stream()
                                    .collect(
                                            Collectors.groupingBy(
                                                    row -> row.getField("reason"),
                                                    Collectors.counting())))
                    .isEqualTo(expected);
        }
    }

    private static boolean needsStreaming(JsonNode test) {
        return test.findValue("kinds") != null || test.findValue("watermark-delay") != null;
    }
}
