package io.flinkmerge.table;

import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;

/** The columns that the merge-json format fills in, as the merge table takes them. */
class MessageColumnsITCase {

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster();

    @ParameterizedTest
    @CsvSource({"merge.primary-key, k, eu", "merge.supplied-column, merge_supplied, "})
    void aValueThatTheQueryAddsIsWrittenUnlessTheSuppliedColumnIsStated(
            String option, String value, String region) throws Exception {
        SqlSession sql = new SqlSession();
        sql.table(
                "s",
                "k INT, a INT, b INT, merge_supplied ARRAY<STRING>",
                TestTable.of(
                        Row.of(1, 5, 6, new String[] {"k", "a", "b"}),
                        Row.of(1, null, null, new String[] {"k", "a"})));
        TestTable target =
                sql.mergeTable(
                        "t",
                        "k INT, a INT, b INT, merge_supplied ARRAY<STRING>, region STRING"
                                + (region == null ? ", PRIMARY KEY (k) NOT ENFORCED" : ""),
                        "'merge.nulls' = 'clear'",
                        "'" + option + "' = '" + value + "'");
        sql.insert("INSERT INTO t SELECT *, 'eu' FROM s");

        assertThat(target.rowsByKey(0)).containsExactly(Row.of(1, null, 6, region));
    }
}
