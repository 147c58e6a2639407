package io.flinkmerge.table;

import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** MERGE on nested rows, computed columns and families, and after WITH. */
@Tag("slow")
class MergeIntoShapesITCase {

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster();

    private static final String KEY = ", PRIMARY KEY (k) NOT ENFORCED";
    private static final String UPSERT =
            " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";

    private final SqlSession sql = SqlSession.batch();

    @Test
    void starMatchesByNameAtEveryDepthAndKeepsWhatTheSourceLacks() throws Exception {
        String point = "ROW<lat INT, lon BIGINT>";
        TestTable target =
                sql.table(
                        "t",
                        "k INT, name STRING, a INT, A INT, b INT, pos ROW<p %s, note STRING>, trail ARRAY<%1$s>, places MAP<STRING, %1$s>"
                                        .formatted(point)
                                + KEY,
                        TestTable.of(
                                Row.of(
                                        1,
                                        "old",
                                        1,
                                        2,
                                        3,
                                        Row.of(Row.of(0, 0L), "kept"),
                                        null,
                                        null)));
        String swapped = "ROW<LON INT, extra INT, lat INT>";
        Row p = Row.of(10, -1, 59);
        TestTable source = TestTable.of();
        for (int k = 1; k <= 2; k++) {
            source.add(Row.of(k, "new", 7, 8, 9, Row.of(p), new Row[] {p}, Map.of("x", p)));
        }
        sql.table(
                "s",
                "K INT, NAME STRING, a INT, B INT, b INT, pos ROW<p %s>, trail ARRAY<%1$s>, places MAP<STRING, %1$s>"
                        .formatted(swapped),
                source);

        sql.merge("MERGE INTO t USING s ON t.k = s.K AND s.B > 0" + UPSERT);

        Row q = Row.of(59, 10L);
        assertThat(target.rowsByKey(0))
                .containsExactlyInAnyOrder(
                        Row.of(1, "new", 7, 2, 9, Row.of(q, "kept"), new Row[] {q}, Map.of("x", q)),
                        Row.of(
                                2,
                                "new",
                                7,
                                null,
                                9,
                                Row.of(q, null),
                                new Row[] {q},
                                Map.of("x", q)));
    }

    @Test
    void aRowWithoutNamesGoesByPositionAndAFieldIsCastUnderItsOwnName() throws Exception {
        TestTable target =
                sql.table(
                        "t",
                        "k INT, plain ROW<a INT, b INT>, texts ROW<a STRING, b INT>" + KEY,
                        TestTable.of());

        sql.merge(
                "MERGE INTO t USING (SELECT 1 AS k, ROW(1, 2) AS plain, CAST(ROW(3, 4) AS ROW<b INT, a INT>) AS texts) s ON t.k = s.k"
                        + UPSERT);

        assertThat(target.rowsByKey(0)).containsExactly(Row.of(1, Row.of(1, 2), Row.of("4", 3)));
    }

    @Test
    void aFieldIsSetAtAnyDepthAndEachValueReadsTheOldRow() throws Exception {
        TestTable target =
                sql.table(
                        "t",
                        "k INT, addr ROW<city STRING, zip STRING, geo ROW<lat INT, lon INT>>" + KEY,
                        TestTable.of(
                                Row.of(1, Row.of("Oslo", "0150", Row.of(59, 10))),
                                Row.of(2, null)));

        sql.merge(
                """
                MERGE INTO t USING (VALUES (1, 'Rome'), (2, 'Lima'), (3, 'Baku')) s (k, city) ON t.k = s.k
                WHEN MATCHED THEN UPDATE SET addr.city = s.city, t.addr.geo.lat = CHAR_LENGTH(t.addr.city) + 0.5
                WHEN NOT MATCHED THEN INSERT (k, addr.city) VALUES (s.k, s.city)""");

        assertThat(target.rowsByKey(0))
                .containsExactlyInAnyOrder(
                        Row.of(1, Row.of("Rome", "0150", Row.of(5, 10))),
                        Row.of(2, Row.of("Lima", null, Row.of(null, null))),
                        Row.of(3, Row.of("Baku", null, null)));
    }

    @Test
    void aFieldThatMustNotBeNullIsNotLeftOut() {
        sql.table("t", "k INT, r ROW<a INT, b INT NOT NULL>" + KEY, TestTable.of(Row.of(1, null)));

        assertThatThrownBy(
                        () ->
                                sql.merge(
                                        "MERGE INTO t USING (VALUES 1) s (k) ON t.k = s.k WHEN MATCHED THEN UPDATE SET r.a = 1"))
                .rootCause()
                .hasMessageContainingAll("column 'r'", "does not fit INT NOT NULL");
    }

    @Test
    void expressionsReadComputedColumnsAndTheSourceMayComeFromWith() throws Exception {
        TestTable target =
                sql.table(
                        "t",
                        "k INT, a INT, total AS a + b, b INT, label AS UPPER(CONCAT('k', CAST(k AS STRING))), n AS -1"
                                + KEY,
                        TestTable.of(Row.of(1, 1, 2), Row.of(2, 5, 5), Row.of(3, 4, 4)));

        sql.merge(
                """
                WITH c (k, n) AS (VALUES (1, 10), (2, 20)), d AS (SELECT k, n + 1 AS n FROM c)
                MERGE INTO t USING d ON t.k = d.k AND label <> 'K0'
                WHEN MATCHED AND t.total = 3 THEN UPDATE SET a = n, b = t.total
                WHEN NOT MATCHED BY SOURCE AND label = 'K3' THEN UPDATE SET a = total * n""");

        assertThat(target.rowsByKey(0))
                .containsExactlyInAnyOrder(Row.of(1, 11, 3), Row.of(2, 5, 5), Row.of(3, -8, 4));
    }

    @ParameterizedTest
    @ValueSource(strings = {"batch", "streaming"})
    void eachFamilyThatAClauseAssignsIsJudgedByItsOwnVersion(String mode) throws Exception {
        SqlSession session = new SqlSession("execution.runtime-mode", mode);
        TestTable rejects = TestTable.of();
        TestTable target =
                session.mergeTable(
                        "t",
                        "k INT, name STRING, name_at INT, stock INT, stock_at INT, n INT" + KEY,
                        "'merge.families.catalog.columns' = 'name'",
                        "'merge.families.catalog.comparison-columns' = 'name_at'",
                        "'merge.families.store.columns' = 'stock'",
                        "'merge.families.store.comparison-columns' = 'stock_at'",
                        "'merge.ordering' = 'arrival'",
                        "'merge.columns.n' = 'INCREMENT'",
                        rejects.options("rejects."));
        for (int k = 1; k <= 5; k++) {
            target.add(Row.of(k, "old", 5, 1, 5, 1));
        }

        session.merge(
                """
                MERGE INTO t USING (VALUES
                  (1, 'new', 6, 2, 4, 1), (2, 'name only', 6, 2, 9, 1), (3, 'gone', 9, 0, 9, 1),
                  (4, 'by hand', CAST(NULL AS INT), 2, 9, 1), (5, 'name only', 4, 2, 9, 1), (6, 'new', 1, 2, 1, 1)
                ) s (k, name, name_at, stock, stock_at, n) ON t.k = s.k
                WHEN MATCHED AND s.name = 'gone' THEN DELETE
                WHEN MATCHED AND s.name <> 'new' THEN UPDATE SET name = s.name"""
                        + UPSERT);

        assertThat(target.rowsByKey(0))
                .containsExactlyInAnyOrder(
                        Row.of(1, "new", 6, 1, 5, 2),
                        Row.of(2, "name only", 6, 1, 5, 1),
                        Row.of(4, "by hand", 5, 1, 5, 1),
                        Row.of(5, "old", 5, 1, 5, 1),
                        Row.of(6, "new", 1, 2, 1, 1));
        assertThat(rejects.changelog())
                .map(row -> row.getField("reason"))
                .containsExactly("STALE", "STALE");
    }

    @Test
    void underTheOptionAFamilyKeepsItsOwnVersionOfTheTablesComparisonColumn() throws Exception {
        SqlSession session = new SqlSession("parallelism.default", "1");
        TestTable target =
                session.mergeTable(
                        "t",
                        "k INT, a INT, b INT, ts INT" + KEY,
                        "'merge.families.a.columns' = 'a', 'merge.families.b.columns' = 'b'",
                        "'merge.comparison-columns' = 'ts'",
                        "'merge.ordering' = 'arrival'",
                        "'merge.when' = 'WHEN MATCHED AND s.a < 0 THEN DELETE" + UPSERT + "'");
        session.table(
                "s",
                "k INT, a INT, b INT, ts INT",
                TestTable.of(
                        Row.of(1, 1, null, 50),
                        Row.of(1, null, 2, 10),
                        Row.of(1, 9, null, 20),
                        Row.of(1, -1, null, 30),
                        Row.of(2, 1, null, 10),
                        Row.of(2, -1, null, 30),
                        Row.of(2, null, 2, 20)));

        session.insert("INSERT INTO t SELECT * FROM s");

        assertThat(target.rowsByKey(0)).containsExactly(Row.of(1, 1, 2, 50));
    }
}
