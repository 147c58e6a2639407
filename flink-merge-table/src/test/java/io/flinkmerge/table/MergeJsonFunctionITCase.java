package io.flinkmerge.table;

import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;
import org.apache.flink.util.CollectionUtil;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class MergeJsonFunctionITCase {

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster();

    private final SqlSession sql = SqlSession.batch();

    @BeforeEach
    void createFunction() {
        sql.tables()
                .executeSql(
                        "CREATE FUNCTION MERGE_JSON AS 'io.flinkmerge.table.MergeJsonFunction'");
    }

    @Test
    void mergesInAQuery() {
        String query =
                """
                SELECT MERGE_JSON(a, b, m), MERGE_JSON(a, NULL), MERGE_JSON(NULL, '{"n": null}')
                FROM (VALUES
                  ('{"x":{"y":1}}', '{"x":{"z":null}}', 'append'),
                  ('{"x":{"y":1}}', '{"x":{"y":null}}', 'MERGE_PATCH'),
                  ('{"x":1}', '[{"op":"move","from":"/x","path":"/é"}]', 'json-patch'),
                  ('{"l":[{"k":1}]}', '{"l":[{"k":2}]}', '$.l = UPSERT_BY(k)')
                ) AS t (a, b, m)""";

        assertThat(CollectionUtil.iteratorToList(sql.tables().executeSql(query).collect()))
                .containsExactlyInAnyOrder(
                        row("{'x':{'y':1,'z':null}}", "{'x':{'y':1}}"),
                        row("{'x':{}}", "{'x':{'y':1}}"),
                        row("{'é':1}", "{'x':1}"),
                        row("{'l':[{'k':1},{'k':2}]}", "{'l':[{'k':1}]}"));
    }

    @Test
    void mergesInAnUpdateClause() throws Exception {
        TestTable target =
                sql.table(
                        "t",
                        "k INT, doc STRING, PRIMARY KEY (k) NOT ENFORCED",
                        TestTable.of(Row.of(1, "{\"a\":1,\"b\":2}")));

        sql.merge(
                """
                MERGE INTO t USING (VALUES (1, '{"a":null}')) AS s (k, patch) ON t.k = s.k
                WHEN MATCHED THEN UPDATE SET doc = MERGE_JSON(t.doc, s.patch, 'merge-patch')""");

        assertThat(target.rowsByKey(0)).containsExactly(Row.of(1, "{\"b\":2}"));
    }

    @Test
    void refusesAnUnknownModeAtPlanning() {
        assertThatThrownBy(() -> sql.tables().sqlQuery("SELECT MERGE_JSON('{}', '{}', 'deep')"))
                .rootCause()
                .hasMessageContainingAll("deep", "merge-patch");
    }

    @Test
    void failsOnWhatAColumnWouldReport() {
        assertThatThrownBy(() -> new MergeJsonFunction().eval("{}", "{"))
                .hasMessageContainingAll("INVALID_JSON", "cut off");
        assertThatThrownBy(() -> new MergeJsonFunction().eval("{}", "[{}]", "json-patch"))
                .hasMessageContainingAll("PATCH_FAILED", "operation 1");
    }

    private static Row row(String merged, String stored) {
        return Row.of(merged.replace('\'', '"'), stored.replace('\'', '"'), "{\"n\":null}");
    }
}
