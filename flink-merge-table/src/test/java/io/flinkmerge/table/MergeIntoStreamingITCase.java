package io.flinkmerge.table;

import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

import static io.flinkmerge.table.testing.SqlSession.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/** MERGE on a stream, where each source row is a statement of its own. */
class MergeIntoStreamingITCase {

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster();

    private static final String COUNTERS = "id INT, n INT, PRIMARY KEY (id) NOT ENFORCED";
    private static final int POISON = 1000;
    private static final AtomicBoolean FAILED = new AtomicBoolean();

    /** Fails the first time it sees the poison. */
    public static final class FailOnce extends ScalarFunction {

        private static final long serialVersionUID = 1L;

        public Integer eval(Integer n) {
            if (n == POISON && !FAILED.getAndSet(true)) {
                throw new IllegalStateException("A failure to recover from");
            }
            return n;
        }
    }

    @Test
    void anUnboundedSourceIsMergedExactlyOnceAcrossAFailure() throws Exception {
        SqlSession sql =
                new SqlSession(
                        "execution.checkpointing.interval", "50 ms",
                        "restart-strategy.type", "fixed-delay",
                        "restart-strategy.fixed-delay.delay", "10 ms");
        sql.tables().createTemporarySystemFunction("fail_once", FailOnce.class);
        TestTable target = sql.table("tgt", COUNTERS, TestTable.of(Row.of(1, 10), Row.of(3, 30)));
        TestTable source =
                sql.table(
                        "src",
                        "id INT, n INT",
                        TestTable.unbounded(Row.of(1, 1), Row.of(2, 2), Row.of(2, 3)));

        TableResult job =
                MergeInto.execute(
                        sql.tables(),
                        """
                        MERGE INTO tgt /*+ OPTIONS('merge.on-error' = 'fail') */ t
                        USING src s ON t.id = s.id
                        WHEN MATCHED AND s.n = 0 THEN DELETE
                        WHEN MATCHED THEN UPDATE SET n = t.n + fail_once(s.n)
                        WHEN NOT MATCHED THEN INSERT *
                        """);
        eventually(() -> target.rowsByKey(0).containsAll(List.of(Row.of(1, 11), Row.of(2, 5))));
        source.add(Row.of(2, 1), Row.of(1, POISON), Row.of(3, 0), Row.of(3, 7));
        eventually(() -> target.rowsByKey(0).contains(Row.of(1, 1011)));
        source.close();
        job.await();

        assertThat(FAILED).isTrue();
        assertThat(target.rowsByKey(0))
                .containsExactlyInAnyOrder(Row.of(1, 1011), Row.of(2, 6), Row.of(3, 7));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theRetractionsOfAnUpdatingSourceDoNothing(boolean aFamilyDeletes) throws Exception {
        SqlSession sql = new SqlSession();
        TestTable target =
                aFamilyDeletes
                        ? sql.mergeTable(
                                "tgt",
                                COUNTERS,
                                "'merge.families.f.columns' = 'n'",
                                "'merge.families.f.on-delete' = 'delete-row'")
                        : sql.table("tgt", COUNTERS, TestTable.of());
        sql.table("src", "id INT", TestTable.of(Row.of(1), Row.of(1), Row.of(1), Row.of(2)));

        sql.merge(
                """
                MERGE INTO tgt t
                USING (SELECT id, COUNT(*) AS n FROM src GROUP BY id HAVING COUNT(*) < 3) s
                ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
                """);

        assertThat(target.rowsByKey(0)).containsExactlyInAnyOrder(Row.of(1, 2), Row.of(2, 1));
    }

    @Test
    void aRowThatFailsIsRejectedAndTheStreamGoesOn() throws Exception {
        SqlSession sql = new SqlSession();
        TestTable target = sql.table("tgt", COUNTERS, TestTable.of(Row.of(1, 100)));
        TestTable rejects = TestTable.of();
        sql.table(
                "src",
                "id BIGINT, n INT",
                TestTable.of(Row.of(1L, 0), Row.of(1L << 32, 1), Row.of(null, 1), Row.of(1L, 4)));

        sql.merge(
                """
                MERGE INTO tgt /*+ OPTIONS(%s) */ t USING src s ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET n = t.n / s.n WHEN NOT MATCHED THEN INSERT *
                """
                        .formatted(rejects.options("rejects.")));

        assertThat(target.rowsByKey(0)).containsExactly(Row.of(1, 25));
        assertThat(rejects.changelog())
                .map(
                        row ->
                                row.getField("reason")
                                        + " "
                                        + row.getField("detail")
                                        + " "
                                        + row.getField("event"))
                .satisfiesExactlyInAnyOrder(
                        text ->
                                assertThat(text)
                                        .contains("MERGE_FAILED", "clause 1", "'n'", "by zero"),
                        text ->
                                assertThat(text)
                                        .contains("MERGE_FAILED", "clause 2", "out of range"),
                        text -> assertThat(text).contains("NULL_KEY"));
    }

    @Test
    void timeAttributesAndTheCurrentTimeAreRealTimes() throws Exception {
        SqlSession sql = new SqlSession();
        String time = "TIMESTAMP_LTZ(3)";
        TestTable target =
                sql.table(
                        "tgt",
                        "id INT, a %s, b %1$s, c %1$s, PRIMARY KEY (id) NOT ENFORCED"
                                .formatted(time),
                        TestTable.of());
        Instant before = Instant.ofEpochMilli(System.currentTimeMillis());
        sql.table(
                "src",
                "id INT, a " + time + ", b AS PROCTIME(), WATERMARK FOR a AS a",
                TestTable.of(Row.of(1, before)));

        sql.merge(
                """
                MERGE INTO tgt t USING src s ON t.id = s.id
                WHEN NOT MATCHED AND s.b >= s.a THEN INSERT VALUES (s.id, s.a, s.b, CURRENT_TIMESTAMP)
                """);

        Row row = target.rowsByKey(0).get(0);
        assertThat(List.<Instant>of(row.getFieldAs(1), row.getFieldAs(2), row.getFieldAs(3)))
                .allSatisfy(value -> assertThat(value).isBetween(before, Instant.now()));
    }
}
