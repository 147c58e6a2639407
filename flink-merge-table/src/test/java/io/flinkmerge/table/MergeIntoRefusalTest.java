package io.flinkmerge.table;

import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.table.api.PlanReference;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.util.ExceptionUtils;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.THROWABLE;
import static org.junit.jupiter.params.provider.Arguments.arguments;

/** Every statement here is refused before a job starts, so there is no cluster. */
class MergeIntoRefusalTest {

    private static final String KEY = ", PRIMARY KEY (id) NOT ENFORCED";
    private static final String JOIN = "MERGE INTO tgt t USING src s ON t.id = s.id\n";
    private static final String DELETE = "\nWHEN MATCHED THEN DELETE";
    private static final String SET = JOIN + "WHEN MATCHED THEN UPDATE SET ";
    private static final String INSERT = JOIN + "WHEN NOT MATCHED THEN INSERT ";

    private static final SqlSession SQL = new SqlSession();

    @BeforeAll
    static void createTables() {
        SQL.table(
                "tgt",
                "id INT, n INT, only_t STRING, r ROW<x INT>, twice AS 2 * n" + KEY,
                TestTable.of());
        SQL.table("src", "id INT, n INT, only_s STRING", TestTable.of());
        SQL.table("pair", "a INT, b INT, n INT, PRIMARY KEY (a, b) NOT ENFORCED", TestTable.of());
        SQL.table("strict", "id INT, n INT NOT NULL" + KEY, TestTable.of());
        SQL.table("coded", "id STRING, n INT" + KEY, TestTable.of());
        SQL.create("unreadable", "id INT, n INT" + KEY, "'connector' = 'blackhole'");
        SQL.mergeTable("ordered", "id INT, n INT, v INT" + KEY, "'merge.comparison-columns' = 'v'");
        SQL.mergeTable(
                "grouped",
                "id INT, n INT, m INT" + KEY,
                "'merge.families.f.columns' = 'n,m'",
                "'merge.coalesced' = 'true'");
        SQL.mergeTable("counts", "id INT, n INT" + KEY, "'merge.columns.n' = 'INCREMENT'");
        SQL.tables().executeSql("CREATE TEMPORARY VIEW v AS SELECT * FROM tgt");
        SQL.tables()
                .executeSql(
                        "CREATE TEMPORARY TABLE parts (id INT, n INT, only_s STRING"
                                + KEY
                                + ") PARTITIONED BY (only_s) WITH ("
                                + TestTable.of().options("")
                                + ")");
    }

    private static Arguments refused(String statement, String... words) {
        return arguments(statement, words);
    }

    private static String on(String condition) {
        return "MERGE INTO tgt t USING src s ON " + condition + DELETE;
    }

    private static String into(String target) {
        return "MERGE INTO " + target + " t USING src s ON t.id = s.id" + DELETE;
    }

    static Stream<Arguments> joins() {
        String unkeyed = "Add AND t.id = <expression>";
        return Stream.of(
                refused(on("t.n = s.n"), "line 1, column 33", "ON must equate every key", unkeyed),
                refused(on("t.id > s.id"), unkeyed),
                refused(on("t.id = s.id OR t.n = s.n"), unkeyed),
                refused(on("NOT t.id = s.id"), unkeyed),
                refused(on("t.id = s.id IS NOT TRUE"), unkeyed),
                refused(on("t.id = s.id + t.n"), unkeyed),
                refused(on("t.id + 1 = s.id"), unkeyed),
                refused(on("id = s.id"), "in ON, 'id' is ambiguous", "s.id or t.id"),
                refused(on("t.id = (SELECT 1)"), "in ON, there is a subquery", "inside USING"),
                refused("MERGE INTO pair t USING src s ON t.a = s.id" + DELETE, "AND t.b = "),
                refused(into("coded"), "'id' is STRING", "its value is INT", "CAST"),
                refused(into("parts"), "[id, only_s]"));
    }

    static Stream<Arguments> clauses() {
        String bySource = JOIN + "WHEN NOT MATCHED BY SOURCE ";
        return Stream.of(
                refused(INSERT + "(id) VALUES (s.n)", "clause 1 (WHEN NOT MATCHED)", "Insert s.id"),
                refused(INSERT + "(n) VALUES (1)", "leaves out the key column 'id'", "value s.id"),
                refused(INSERT.replace("s.id", "s.n") + "*", "key column 'id'", "Insert s.n"),
                refused(INSERT + "VALUES (s.id, 1, 'a', NULL, 5)", "more values than"),
                refused(
                        INSERT.replace("tgt", "strict") + "VALUES (s.id)",
                        "'n', which is NOT NULL"),
                refused(INSERT + "VALUES (s.id, t.n)", "t.n is a column of the target", "MATCHED."),
                refused(INSERT + "VALUES (s.id, 1, only_t)", "only_t is a column of the target"),
                refused(
                        bySource + "AND s.n > 0 THEN DELETE",
                        "BY SOURCE), s.n is a column of the source"),
                refused(
                        bySource + "THEN UPDATE SET *",
                        "no source row matched",
                        "Name the columns"),
                refused(bySource + "THEN DELETE", "BY SOURCE", "batch mode"),
                refused(
                        SET + "id = s.id",
                        "line 2, column 30",
                        "clause 1 (WHEN MATCHED)",
                        "DELETE it"),
                refused(
                        "MERGE INTO parts t USING src s ON t.id = s.id AND t.only_s ="
                                + " s.only_s WHEN MATCHED THEN UPDATE SET only_s = 'a'",
                        "'only_s' is a key or partition column"),
                refused(SET + "n = 1, t.n = 2", "column 'n' is given twice"),
                refused(SET + "r.y = 1", "'r' has no field 'y'", "Allowed: x"),
                refused(SET + "n.x = 1", "'n' is INT, and only a ROW has fields"),
                refused(SET + "r.x = 1, r = NULL", "column 'r' is given twice"),
                refused(SET + "r.x = 'a'", "column 'r.x' is INT, but its value is CHAR(1)"),
                refused(SET + "twice = 1", "'twice' is a computed column"),
                refused(
                        SET.replace("src", "(SELECT id, CAST(ROW(n) AS ROW<y INT>) AS r FROM src)")
                                + "*",
                        "column 'r' is ROW<`x` INT>, but its value is ROW<`y` INT>"),
                refused(SET + "only_T = 'a'", "the target has no column 'only_T'", "mean 'only_t'"),
                refused(SET.replace("src", "(SELECT id FROM src)") + "*", "the source has none"),
                refused(
                        SET + "n = 1" + DELETE,
                        "line 3",
                        "clause 2 (WHEN MATCHED) is unreachable",
                        "AND"));
    }

    static Stream<Arguments> expressions() {
        return Stream.of(
                refused(SET + "n = n + 1", "line 2, column 34", "'n' is ambiguous"),
                refused(SET + "n = s.m", "the source has no column 'm'"),
                refused(SET + "n = 1 + S.n", "line 2, column 38", "no column or table 'S'"),
                refused(SET + "n = nowhere", "no column or table 'nowhere'"),
                refused(SET + "n = s.only_s", "column 'n' is INT, but its value is STRING", "CAST"),
                refused(
                        SET + "n = (SELECT MAX(n) FROM src)",
                        "clause 1",
                        "subquery",
                        "inside USING"),
                refused(SET + "only_t = CURRENT_DATABASE()", "column 39", "column of the source"),
                refused(SET + "n = SUM(s.n)", "clause 1", "cannot evaluate SUM(s.n)"),
                refused(
                        SET + "n = ROW_NUMBER() OVER (ORDER BY s.n)",
                        "clause 1",
                        "cannot evaluate"),
                refused(SET + "n = no_such(s.n)", "clause 1", "no_such(<NUMERIC>)"),
                refused(SET + "n = s.n\n + t.n t.n", "clause 1", "line 3, column 8"),
                refused(JOIN + "WHEN MATCHED AND s.n IN (VALUES 1) THEN DELETE", "subquery"),
                refused(
                        JOIN + "WHEN MATCHED AND s.n THEN DELETE",
                        "s.n is INT. Make it a BOOLEAN"));
    }

    static Stream<Arguments> tables() {
        return Stream.of(
                refused(into("missing"), "column 12", "the target", "missing"),
                refused(into("v"), "is a view", "table behind it"),
                refused(into("src"), "has no primary key", "Declare PRIMARY KEY"),
                refused(into("unreadable"), "cannot be updated", "cannot be read"),
                refused(into("ordered"), "'merge.comparison-columns'", "AS v"),
                refused(
                        SET.replace("tgt", "grouped") + "n = 1",
                        "sets 1 of the 2 columns of family 'f'",
                        "'merge.coalesced'"),
                refused(
                        "WITH c AS (\n  SELECT nope FROM src)\n" + into("tgt").replace("src", "c"),
                        "line 2, column 10",
                        "'nope' not found"),
                refused(
                        into("tgt /*+ OPTIONS('merge.on-eror' = 'fail') */"),
                        "mean 'merge.on-error'"),
                refused("MERGE INTO tgt USING tgt ON tgt.id = 1" + DELETE, "different aliases"),
                refused(
                        JOIN.replace("src", "missing") + DELETE,
                        "the source",
                        "'missing' not found"),
                refused(
                        "MERGE INTO tgt t\nUSING (SELECT id\n  FROM src WHERE) s ON"
                                + " t.id = s.id"
                                + DELETE,
                        "the source",
                        "line 3, column 17"),
                refused(
                        "MERGE INTO counts t USING (SELECT id, SUM(n) n FROM src GROUP"
                                + " BY id) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET *",
                        "An updating query cannot feed column 'n'"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({"joins", "clauses", "expressions", "tables"})
    void theInnermostMessageGivesThePlaceAndTheRemedy(String statement, String[] words) {
        assertRefused(() -> MergeInto.explain(SQL.tables(), statement), words);
    }

    @Test
    void aMergeDoesNotShareItsTargetWithAnotherStatement() {
        StatementSet twice = SQL.tables().createStatementSet();
        MergeInto.addTo(twice, SQL.tables(), into("tgt"));
        MergeInto.addTo(twice, SQL.tables(), into("tgt"));
        StatementSet withInsert =
                SQL.tables().createStatementSet().addInsertSql("INSERT INTO counts VALUES (1, 1)");
        MergeInto.addTo(withInsert, SQL.tables(), into("counts"));

        assertRefused(twice::explain, "the only statement that writes to", "tgt");
        assertRefused(withInsert::explain, "the only statement that writes to", "counts");
    }

    @Test
    void aMergeDoesNotRunFromACompiledPlan() {
        StatementSet set =
                MergeInto.addTo(SQL.tables().createStatementSet(), SQL.tables(), into("tgt"));

        PlanReference saved = PlanReference.fromJsonString(set.compilePlan().asJsonString());

        assertRefused(() -> SQL.tables().loadPlan(saved).explain(), "compiled plan", "merge.when");
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            textBlock =
                    """
                    WHEN MATCHED DELETE                             | line 1, column 14: expected THEN
                    WHEN MATCHED AND t.op = 1 THEN DELETE           | the target has no column 'op'
                    WHEN MATCHED THEN UPDATE SET op = 1             | the target has no column 'op'
                    WHEN MATCHED THEN UPDATE SET id = 1             | 'id' is a key or partition column
                    WHEN NOT MATCHED THEN INSERT VALUES (s.op, s.n) | Insert s.`id`
                    """)
    void aMistakeInTheOptionNamesTheOption(String clauses, String problem) {
        SqlSession sql = new SqlSession();
        sql.mergeTable(
                "m",
                "id INT, n INT, op INT" + KEY,
                "'merge.event-columns' = 'op'",
                "'merge.when' = '" + clauses + "'");

        assertRefused(
                () -> sql.tables().explainSql("INSERT INTO m VALUES (1, 1, 1)"),
                "'merge.when'",
                problem);
    }

    private static void assertRefused(ThrowingCallable planning, String... words) {
        assertThatThrownBy(planning)
                .extracting(
                        thrown ->
                                ExceptionUtils.findThrowable(thrown, t -> t.getCause() == null)
                                        .orElseThrow(),
                        THROWABLE)
                .isInstanceOf(ValidationException.class)
                .hasMessageContainingAll(words);
    }
}
