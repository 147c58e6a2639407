package io.flinkmerge.table;

import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.table.api.TableResult;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.time.LocalDateTime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** {@code merge.expire-after} in SQL. */
class ExpiryITCase {

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster();

    private static final String COLUMNS = "k INT, status STRING, PRIMARY KEY (k) NOT ENFORCED";

    private final SqlSession sql = new SqlSession("parallelism.default", "2");

    @Test
    void closedRowsLeaveTheTargetThoughItHeldThemBeforeTheJob() throws Exception {
        TestTable source =
                sql.table(
                        "s",
                        "k INT, status STRING",
                        TestTable.unbounded(Row.of(1, "open"), Row.of(2, "closed")));
        TestTable target =
                sql.mergeTable(
                        "t",
                        COLUMNS,
                        "'merge.expire-after' = '200 ms', 'merge.expire-when' = 'status = ''closed'''");
        target.add(Row.of(3, "closed"), Row.of(4, "open"));
        TableResult job = sql.start("INSERT INTO t SELECT * FROM s");
        SqlSession.eventually(() -> target.changelog().size() == 6);
        source.close();
        job.await();

        assertThat(target.rowsByKey(0))
                .containsExactlyInAnyOrder(Row.of(1, "open"), Row.of(4, "open"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWatermarkDecidesWhetherOrNotTheMergeTableRepeatsIt(boolean repeats) throws Exception {
        LocalDateTime start = LocalDateTime.of(2020, 1, 1, 0, 0);
        String columns = "k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' HOUR";
        TestTable source =
                sql.table(
                        "s",
                        columns,
                        TestTable.unbounded(
                                Row.of(1, start),
                                Row.of(2, start.plusHours(1)),
                                Row.of(2, start),
                                Row.of(3, start.plusMinutes(150))));
        sql.tables().getConfig().set("parallelism.default", "1");
        TestTable target =
                sql.mergeTable(
                        "t",
                        (repeats ? columns : "k INT, ts TIMESTAMP(3)")
                                + ", PRIMARY KEY (k) NOT ENFORCED",
                        "'merge.comparison-columns' = 'ts', 'merge.expire-after' = '1 h', 'rejects.connector' = 'blackhole'");
        TableResult job = sql.start("INSERT INTO t SELECT * FROM s");
        SqlSession.eventually(() -> target.changelog().size() == 4);
        source.add(Row.of(1, start.plusMinutes(59)));
        source.close();
        job.await();

        assertThat(target.rowsByKey(0))
                .containsExactlyInAnyOrder(
                        Row.of(2, start.plusHours(1)), Row.of(3, start.plusMinutes(150)));
    }

    @Test
    void insertsMustAgreeOnTheWatermark() throws Exception {
        sql.table("s", "k INT, ts TIMESTAMP(3), WATERMARK FOR ts AS ts", TestTable.of());
        sql.mergeTable(
                "t",
                "ts TIMESTAMP(3), " + COLUMNS,
                "'merge.comparison-columns' = 'ts', 'merge.expire-after' = '1 h'");
        String set =
                "EXECUTE STATEMENT SET BEGIN INSERT INTO t (k, ts) SELECT k, %s FROM s; INSERT INTO t SELECT CAST(ts AS TIMESTAMP(3)), k, 'open' FROM s; END";

        assertThatThrownBy(() -> sql.tables().executeSql(set.formatted("ts")))
                .hasStackTraceContaining("only some of the INSERTs have a watermark for 'ts'");
        sql.tables().executeSql(set.formatted("CAST(ts AS TIMESTAMP(3))")).await();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "k > 0 | SELECT k, MAX(status) FROM s GROUP BY k | the input is an updating query",
                "state = 1 | SELECT * FROM s | 'merge.expire-when' at line 1",
                "k + 1 | SELECT * FROM s | BOOLEAN"
            },
            quoteCharacter = '"')
    void planningRefuses(String condition, String query, String message) {
        sql.table("s", "k INT, status STRING", TestTable.of());
        sql.mergeTable(
                "t",
                COLUMNS,
                "'merge.expire-after' = '1 h', 'merge.expire-when' = '" + condition + "'");

        assertThatThrownBy(() -> sql.tables().explainSql("INSERT INTO t " + query))
                .hasStackTraceContaining(message);
    }
}
