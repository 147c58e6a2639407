package io.flinkmerge.targets;

import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import static org.assertj.core.api.Assertions.assertThat;

@Tag("slow")
class PostgresDistinctCountsITCase {

    private static final String BITMAP_OF_ID_1 = "\\x3a3000000100000000000000100000000100";

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void idsInAnyOrderGoOnFromTheTableAndCountOnce(RuntimeExecutionMode mode) throws Exception {
        postgres.execute(
                """
                CREATE TABLE pages (id int PRIMARY KEY, exact bytea, rough bytea, n bigint, about bigint, ts bigint);
                INSERT INTO pages VALUES (1, '%s', NULL, 1, NULL, 5)"""
                        .formatted(BITMAP_OF_ID_1));
        TestTable visits =
                TestTable.of(
                        Row.of(1, 70_000, 7L),
                        Row.of(1, 3, 6L),
                        Row.of(1, 3, 2L),
                        Row.of(2, 1, 1L),
                        Row.of(2, null, 2L));
        String insert = "INSERT INTO pages (id, visitor, ts) SELECT id, visitor, ts FROM visits";

        flink.session(mode)
                .run(
                        "CREATE TABLE visits (id INT, visitor INT, ts BIGINT) WITH (%s)"
                                .formatted(visits.options("")),
                        """
                        CREATE TABLE pages (id INT PRIMARY KEY NOT ENFORCED, visitor INT, exact BYTES, rough BYTES, n BIGINT, about BIGINT, ts BIGINT)
                        WITH ('connector' = 'merge', 'merge.comparison-columns' = 'ts', 'merge.ordering' = 'version',
                          'merge.families.visits.columns' = 'exact,rough',
                          'merge.columns.exact' = 'BITMAP(visitor)', 'merge.columns.n' = 'COUNT_OF(exact)',
                          'merge.columns.rough' = 'HLL(visitor)', 'merge.columns.about' = 'COUNT_OF(rough)', %s)"""
                                .formatted(postgres.options("target.", "pages")),
                        insert,
                        insert);

        assertThat(postgres.rows("SELECT id, n, about, ts FROM pages ORDER BY id"))
                .containsExactly("1|3|2|7", "2|1|1|2");
        assertThat(postgres.rows("SELECT exact FROM pages WHERE id = 2"))
                .containsExactly(BITMAP_OF_ID_1);
    }
}
