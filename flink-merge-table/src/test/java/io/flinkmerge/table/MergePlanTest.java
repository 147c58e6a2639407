package io.flinkmerge.table;

import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.StatementSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** What the planner makes of merge tables. These tests fail if a Flink release changes its ways. */
class MergePlanTest {

    private static final String WIDE = "k INT, a INT, b INT, PRIMARY KEY (k) NOT ENFORCED";
    private static final String NO_PRELOAD = "'merge.preload' = 'never'";

    private final SqlSession sql = new SqlSession("table.exec.sink.require-on-conflict", "true");

    @BeforeEach
    void declareEvents() {
        sql.table("events", "k INT, n INT", TestTable.of());
    }

    @Test
    void insertsWithDifferentColumnListsFeedOneOperatorAndOneTarget() throws Exception {
        sql.mergeTable("t", WIDE, NO_PRELOAD);
        sql.mergeTable("other", WIDE, NO_PRELOAD);

        List<JsonNode> nodes =
                nodes(
                        explain(
                                "INSERT INTO t (k, a) SELECT * FROM events",
                                "INSERT INTO other (k, a) SELECT * FROM events",
                                "INSERT INTO t (k, b) SELECT * FROM events"));

        assertThat(nodes)
                .filteredOn(node -> node.get("type").asText().equals("Merge[t]"))
                .singleElement()
                .satisfies(
                        merge ->
                                assertThat(merge.findValuesAsText("ship_strategy"))
                                        .containsExactly("HASH", "HASH"));
        assertThat(nodes)
                .filteredOn(node -> node.get("type").asText().startsWith("t[target.test]"))
                .hasSize(1);
        assertThat(nodes)
                .filteredOn(node -> node.get("type").asText().equals("Merge[other]"))
                .hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT k, n, n FROM events | 1",
                "SELECT k, SUM(n), 1 FROM events GROUP BY k | 2",
                "SELECT SUM(n), k, 1 FROM events GROUP BY k | 2"
            })
    void thePlannerAddsNoStateAndNoShuffle(String query, int shuffles) throws Exception {
        sql.mergeTable("t", WIDE, NO_PRELOAD);

        String plan = explain("INSERT INTO t " + query);

        assertThat(plan).doesNotContain("Materialize", "ChangelogNormalize");
        assertThat(
                        nodes(plan).stream()
                                .flatMap(node -> node.findValuesAsText("ship_strategy").stream()))
                .filteredOn("HASH"::equals)
                .hasSize(shuffles);
    }

    @Test
    void refusesInsertsWhoseHintsDisagree() {
        sql.mergeTable("t", WIDE);

        assertThatThrownBy(
                        () ->
                                explain(
                                        "INSERT INTO t (k, a) SELECT * FROM events",
                                        "INSERT INTO t /*+ OPTIONS('merge.columns.b' = 'MAX') */ (k, b) SELECT * FROM events"))
                .hasMessageContainingAll("disagree", "'merge.columns.b'");
    }

    @Test
    void anUpdatingQueryMayFeedTheColumnsBesideACounter() {
        sql.mergeTable("t", WIDE, "'merge.columns.b' = 'INCREMENT'");

        assertThat(explain("INSERT INTO t (k, a) SELECT k, SUM(n) FROM events GROUP BY k"))
                .contains("Merge[t]");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'merge.comparision-columns' = 'a' | Did you mean 'merge.comparison-columns'?",
                "'url' = 'jdbc:x' | as in 'target.url'",
                "'merge.families.f.column' = 'a' | merge.families.<name>.columns",
                "'merge.families.f.comparison-columns' = 'a' | 'merge.families.f.columns' = ''",
                "'merge.ordering' = 'watermarks' | Did you mean 'watermark'?",
                "'merge.coalesced' = 'yes' | 'merge.coalesced' = 'yes': it must be true or false",
                "'merge.state-ttl' = 'a week' | 'merge.state-ttl' = 'a week': it must be a duration",
                "'merge.cache-size' = '-1' | 'merge.cache-size' = '-1': it must be a size",
                "'sink.parallelism' = '0' | at least 1",
                "'merge.uid' = ' ' | must not be blank",
                "'merge.write-columns' = 'a' | only a 'jdbc' target",
                "'source.connector' = 'test' | make two tables",
                "'merge.columns.a' = 'MAX', 'merge.columns. a' = 'MIN' | twice",
                "'merge.update-columns' = 'a; c' | unknown column 'c'"
            })
    void saysWhatIsWrongWithAnOption(String options, String message) {
        sql.mergeTable("t", WIDE, options);

        assertThatThrownBy(() -> explain("INSERT INTO t (k, a) SELECT * FROM events"))
                .rootCause()
                .hasMessageContaining(message);
    }

    @ParameterizedTest(name = "{0} with {1}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "k INT, n INT | 'target.connector' = 'blackhole' | PRIMARY KEY (...) NOT ENFORCED",
                "k INT PRIMARY KEY NOT ENFORCED, n INT | 'merge.primary-key' = 'k' | Keep one of them",
                "k INT, n INT | 'merge.primary-key' = 'id' | 'merge.primary-key' = 'id': unknown column",
                "k INT PRIMARY KEY NOT ENFORCED, n INT | 'merge.preload' = 'never' | 'target.connector' = 'print'",
                "k INT PRIMARY KEY NOT ENFORCED, n INT | 'target.connector' = 'jdbc' | jar",
                "k INT PRIMARY KEY NOT ENFORCED, n INT | 'source.connector' = 'datagen' | takes no INSERT"
            })
    void saysWhatIsWrongWithATable(String schema, String options, String message) {
        sql.create("t", schema, "'connector' = 'merge'", options);

        assertThatThrownBy(() -> explain("INSERT INTO t SELECT * FROM events"))
                .rootCause()
                .hasMessageContaining(message);
    }

    @Test
    void refusesAnUpdatingQueryIntoAnAppendOnlyTargetUnlessDeletesAreIgnored() {
        sql.create(
                "t",
                "k INT PRIMARY KEY NOT ENFORCED, n INT",
                "'connector' = 'merge'",
                "'target.connector' = 'filesystem', 'target.path' = 'unused', 'target.format' = 'json'");
        String query = " SELECT k, SUM(n) FROM events GROUP BY k";

        assertThatThrownBy(() -> explain("INSERT INTO t" + query))
                .hasMessageContainingAll("append-only", "'merge.on-delete' = 'ignore'");
        assertThat(explain("INSERT INTO t /*+ OPTIONS('merge.on-delete' = ' Ignore ') */" + query))
                .contains("Merge[t]");
    }

    private String explain(String... inserts) {
        StatementSet set = sql.tables().createStatementSet();
        Stream.of(inserts).forEach(set::addInsertSql);
        return set.explain(ExplainDetail.JSON_EXECUTION_PLAN);
    }

    private static List<JsonNode> nodes(String plan) throws IOException {
        String json =
                plan.substring(plan.indexOf('{', plan.indexOf("== Physical Execution Plan ==")));
        return new ObjectMapper().readTree(json).get("nodes").valueStream().toList();
    }
}
