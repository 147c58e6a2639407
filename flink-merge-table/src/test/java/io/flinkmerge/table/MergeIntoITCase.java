package io.flinkmerge.table;

import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** MERGE in batch mode, beyond what the PostgreSQL cases show. */
class MergeIntoITCase {

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster();

    private static final String KEY = ", PRIMARY KEY (id) NOT ENFORCED";
    private static final String UPSERT =
            " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

    private final SqlSession sql = SqlSession.batch();

    private TestTable counters(Row... rows) {
        return sql.table("tgt", "id INT, n INT" + KEY, TestTable.of(rows));
    }

    @Test
    void plainIdsAreRefusedWithARemedyThatWorks() throws Exception {
        TestTable target =
                sql.mergeTable(
                        "tgt",
                        "id INT, n BIGINT, seen BYTES, visitor INT" + KEY,
                        "'merge.columns.seen' = 'BITMAP(visitor)'",
                        "'merge.columns.n' = 'COUNT_OF(seen)'",
                        "'merge.when' = '" + UPSERT + "'");
        sql.table("src", "id INT, visitor INT", TestTable.of(Row.of(1, 7), Row.of(1, 9)));

        assertThatThrownBy(() -> sql.merge("MERGE INTO tgt USING src ON tgt.id = src.id" + UPSERT))
                .rootCause()
                .hasMessageContainingAll("'visitor'", "INSERT the source", "'merge.when'");
        sql.tables().executeSql("INSERT INTO tgt (id, visitor) SELECT * FROM src").await();

        assertThat(target.rowsByKey(0)).extracting(row -> row.getField(1)).containsExactly(2L);
    }

    @Test
    void starCopiesSameNamedColumnsAndOnlyChangedRowsAreWritten() throws Exception {
        Row[] before = {Row.of(1, "a", 1L, "x"), Row.of(2, "b", 2L, "y"), Row.of(3, "c", 3L, "z")};
        TestTable target =
                sql.table(
                        "tgt",
                        "id INT, name STRING, n BIGINT, own STRING" + KEY,
                        TestTable.of(before));
        sql.table(
                "src",
                "n INT, other INT, name STRING, unrelated DATE",
                TestTable.of(
                        Row.of(10, 1, null, null),
                        Row.of(2, 2, "b", null),
                        Row.of(4, 4, "d", null)));

        assertThatThrownBy(() -> sql.merge("MERGE INTO tgt USING src ON id = other" + UPSERT))
                .hasMessageContainingAll("unused", "unrelated");
        sql.merge("MERGE INTO tgt USING (SELECT n, other, name FROM src) s ON id = other" + UPSERT);

        assertThat(target.rowsByKey(0))
                .containsExactlyInAnyOrder(
                        Row.of(1, null, 10L, "x"), before[1], before[2], Row.of(4, "d", 4L, null));
        assertThat(target.changelog()).hasSize(before.length + 2);
    }

    @Test
    void onAMergeTableStarUsesTheStrategiesAndStaleRowsAreLeftOut() throws Exception {
        TestTable target =
                sql.mergeTable(
                                "tgt",
                                "id INT, n INT, name STRING, v BIGINT, gone BOOLEAN" + KEY,
                                "'merge.columns.n' = 'INCREMENT'",
                                "'merge.comparison-columns' = 'v'",
                                "'merge.ordering' = 'arrival'",
                                "'merge.delete-column' = 'gone'")
                        .add(
                                Row.of(1, 10, "a", 5L),
                                Row.of(2, 10, "b", 5L),
                                Row.of(3, 10, "c", 5L));

        sql.merge(
                """
                MERGE INTO tgt t
                USING (VALUES (1, 1, CAST(NULL AS STRING), 6), (2, 1, 'set', 6), (3, 1, 'old', 4),
                              (4, 1, 'new', 1)) AS s (id, n, name, v)
                ON t.id = s.id
                WHEN MATCHED AND s.name = 'set' THEN UPDATE SET n = s.n
                """
                        + UPSERT);

        assertThat(target.rowsByKey(0))
                .containsExactlyInAnyOrder(
                        Row.of(1, 11, "a", 6L),
                        Row.of(2, 1, "b", 6L),
                        Row.of(3, 10, "c", 5L),
                        Row.of(4, 1, "new", 1L));
    }

    @Test
    void quotedNamesHintsAndQualifiedNamesReachFlink() throws Exception {
        TestTable target = TestTable.of(Row.of(1, "a", "b"));
        sql.table(
                "the target",
                "`when` INT, `source.x` STRING, `a``b` STRING, twice AS `when` * 2, PRIMARY KEY (`when`) NOT ENFORCED",
                TestTable.of());
        sql.table("s", "s INT, x STRING", TestTable.of());
        TestTable source = TestTable.of(Row.of(1, "THEN"));

        sql.merge(
                """
                MERGE INTO default_database.`the target` /*+ OPTIONS('name' = '%s') */
                USING s /*+ OPTIONS('name' = '%s') */
                ON (default_database.`the target`.`when` IS NOT DISTINCT FROM s AND s BETWEEN 0 AND 1)
                WHEN MATCHED THEN UPDATE SET (`source.x`, `a``b`) = (x || ' -- ', `source.x`);
                """
                        .formatted(target.name(), source.name()));

        assertThat(target.rowsByKey(0)).containsExactly(Row.of(1, "THEN -- ", "a"));
    }

    @Test
    void aKeyThatTheTargetCannotHoldMatchesNothing() throws Exception {
        sql.tables().getConfig().set("table.exec.sink.type-length-enforcer", "TRIM_PAD");
        TestTable target =
                sql.table(
                        "tgt",
                        "id INT, code VARCHAR(2), n INT, PRIMARY KEY (id, code) NOT ENFORCED",
                        TestTable.of(
                                Row.of(1, "ab", 0),
                                Row.of(2, "ab", 0),
                                Row.of(3, "ab", 0),
                                Row.of(4, "ab", 0)));
        sql.table(
                "src",
                "id DECIMAL(12, 1), code VARCHAR(2)",
                TestTable.of(
                        Row.of(new BigDecimal("4294967297"), "ab"),
                        Row.of(new BigDecimal("1.5"), "ab"),
                        Row.of(new BigDecimal("3"), "abc"),
                        Row.of(null, "ab"),
                        Row.of(new BigDecimal("4"), "ab")));

        sql.merge(
                """
                MERGE INTO tgt t USING src s ON t.id = s.id AND t.code = s.code
                WHEN MATCHED THEN UPDATE SET n = 1
                WHEN NOT MATCHED AND s.id < 0 THEN INSERT VALUES (id, code, 2)
                """);

        assertThat(target.changelog())
                .hasSize(5)
                .last()
                .extracting(row -> row.getField(0))
                .isEqualTo(4);
    }

    @ParameterizedTest(name = "{0}: {1}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    s.id | MATCHED THEN UPDATE SET n = 1 / s.zero | :7};clause 1 (WHEN MATCHED);'n';by zero
                    s.id | MATCHED THEN UPDATE SET n = t.n + 1 | :7};clause 1;'n';overflow
                    s.id | MATCHED AND 1 / s.zero > 0 THEN DELETE | :7};clause 1;by zero
                    s.big | NOT MATCHED THEN INSERT VALUES (s.big) | clause 1;key column 'id';out of range for INT
                    NULLIF(id2, 7) | NOT MATCHED THEN INSERT VALUES (nullif(s.id2, 7)) | key column 'id' is NULL
                    id2 / zero | MATCHED THEN DELETE | key column 'id';by zero
                    s.id AND t.n < 0 | NOT MATCHED THEN INSERT VALUES (s.id) | :7};inserts a key that exists
                    100 | NOT MATCHED THEN INSERT VALUES (100) | :100};more than once
                    """)
    void anErrorAtRunTimeIsNamedAndNothingIsWritten(String key, String clause, String words) {
        TestTable target = counters(Row.of(1, 1), Row.of(2, 2), Row.of(7, Integer.MAX_VALUE));
        sql.table(
                "src",
                "id INT, id2 AS id, zero INT, big BIGINT",
                TestTable.of(Row.of(1, 1, 11L), Row.of(2, 1, 12L), Row.of(7, 0, 1L << 32)));

        assertThatThrownBy(
                        () ->
                                sql.merge(
                                        "MERGE INTO tgt t USING src s ON t.id = "
                                                + key
                                                + " WHEN "
                                                + clause))
                .rootCause()
                .hasMessageContainingAll(words.split(";"));
        assertThat(target.changelog()).hasSize(3);
    }

    @Test
    void theColumnsOfMessagesPlayNoPartInAMerge() throws Exception {
        TestTable target = TestTable.of(Row.of(1, 1));
        sql.tables()
                .executeSql(
                        """
                CREATE TABLE fed (
                  id INT, merge_supplied ARRAY<STRING>, merge_delete BOOLEAN, problem STRING, n INT
                ) WITH (
                  'connector' = 'merge', 'merge.primary-key' = 'id', 'merge.error-column' = 'problem', %s)
                """
                                .formatted(target.options("target.")));

        sql.merge(
                """
                MERGE INTO fed t USING (VALUES (1, 5), (2, 7)) s (id, n) ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET n = t.n + s.n
                WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.n)
                """);

        assertThat(target.rowsByKey(0)).containsExactlyInAnyOrder(Row.of(1, 6), Row.of(2, 7));
    }

    /** Only the test's session knows it. Like many functions, it declares an exception. */
    public static final class Shout extends ScalarFunction {

        private static final long serialVersionUID = 1L;

        public String eval(String text) throws Exception {
            return text + "!";
        }
    }

    @Test
    void expressionsUseTheCallersFunctionsAndTimeZoneAndNothingStaysRegistered() throws Exception {
        TableEnvironment tables = sql.tables();
        tables.getConfig().setLocalTimeZone(ZoneId.of("Asia/Tokyo"));
        tables.createTemporarySystemFunction("shout", Shout.class);
        tables.createTemporaryFunction("yell", Shout.class);
        TestTable target =
                sql.table("tgt", "id STRING, text STRING, seen TIMESTAMP(3)" + KEY, TestTable.of());
        sql.table(
                "src",
                "id STRING, seen TIMESTAMP_LTZ(3)",
                TestTable.of(Row.of("a", Instant.EPOCH)));

        sql.merge(
                """
                MERGE INTO tgt t USING src s ON t.id = shout(s.id)
                WHEN NOT MATCHED THEN INSERT VALUES (SHOUT(id), default_database.yell(shout(id)), seen)
                """);

        assertThat(target.rowsByKey(0))
                .containsExactly(Row.of("a!", "a!!", LocalDateTime.parse("1970-01-01T09:00")));
        assertThat(tables.listTables()).containsExactly("src", "tgt");
        assertThat(tables.listUserDefinedFunctions()).containsExactly("shout", "yell");
    }

    @Test
    void aStatementSetRunsMergesBesideInserts() throws Exception {
        TestTable first = counters(Row.of(1, 1));
        TestTable second = sql.table("other", "id INT, n INT" + KEY, TestTable.of(Row.of(1, 1)));
        TestTable log = sql.table("log", "id INT, n INT", TestTable.of());
        sql.table("src", "id INT, n INT", TestTable.of(Row.of(1, 5)));
        StatementSet set = sql.tables().createStatementSet();

        MergeInto.addTo(set, sql.tables(), "MERGE INTO tgt t USING src s ON t.id = s.id" + UPSERT);
        MergeInto.addTo(
                set,
                sql.tables(),
                "MERGE INTO other t USING src s ON t.id = s.id WHEN MATCHED THEN UPDATE SET n = t.n + s.n");
        set.addInsertSql("INSERT INTO log SELECT * FROM src").execute().await();

        assertThat(first.rowsByKey(0)).containsExactly(Row.of(1, 5));
        assertThat(second.rowsByKey(0)).containsExactly(Row.of(1, 6));
        assertThat(log.changelog()).containsExactly(Row.of(1, 5));
    }

    @Test
    void thePlanReadsOnlyUsedColumnsAndHasNoFunnel() throws Exception {
        counters();
        sql.create(
                "src",
                "id INT, n INT, unused STRING",
                "'connector' = 'datagen', 'number-of-rows' = '9'");

        String plan =
                MergeInto.explain(
                        sql.tables(),
                        "MERGE INTO tgt t USING src s ON t.id = s.id" + UPSERT,
                        ExplainDetail.JSON_EXECUTION_PLAN);

        assertThat(plan).contains("Calc(select=[id, n])");
        List<JsonNode> operators =
                new ObjectMapper()
                        .readTree(plan.substring(plan.indexOf("{\n")))
                        .get("nodes")
                        .valueStream()
                        .toList();
        // The test connector scans the target in one subtask.
        assertThat(operators)
                .filteredOn(
                        operator ->
                                !operator.get("type").asText().matches("Source: tgt.*|.*preload.*"))
                .hasSizeGreaterThan(4)
                .allSatisfy(
                        operator ->
                                assertThat(operator.get("parallelism").asInt())
                                        .as("%s", operator)
                                        .isEqualTo(2));
        assertThat(operators)
                .filteredOn(operator -> operator.get("type").asText().equals("Merge[tgt]"))
                .flatMap(merge -> merge.findValuesAsText("ship_strategy"))
                .containsExactly("HASH", "HASH");
    }
}
