package io.flinkmerge.targets;

import io.flinkmerge.table.MergeInto;

import org.apache.flink.api.common.RuntimeExecutionMode;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.nio.file.Path;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** {@code MERGE INTO} a plain table of each real target. */
class MergeIntoITCase {

    private static final String COLUMNS =
            "(id BIGINT PRIMARY KEY NOT ENFORCED, name STRING, total BIGINT)";
    private static final String ROWS = " VALUES (1, 'Ada', 10), (2, 'Bo', 20), (3, 'Cy', 30)";
    private static final String MERGE =
            """
            MERGE INTO %s t USING (VALUES (1, 5), (2, 0), (4, 7)) s (id, amount) ON t.id = s.id
            WHEN MATCHED AND s.amount = 0 THEN DELETE
            WHEN MATCHED THEN UPDATE SET total = t.total + s.amount
            WHEN NOT MATCHED THEN INSERT (id, total) VALUES (s.id, s.amount)""";
    private static final List<String> MERGED = List.of("1|Ada|15", "3|Cy|30", "4|null|7");

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();
    @RegisterExtension final Kafka kafka = new Kafka();
    @TempDir Path folder;

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void mergesIntoPostgres(RuntimeExecutionMode mode) throws Exception {
        merge(overPostgres(mode), MERGE.formatted("totals"));

        assertThat(postgres.rows("SELECT * FROM totals ORDER BY id")).isEqualTo(MERGED);
    }

    @Test
    void aBatchStatementThatFailsLeavesPostgresAsItWas() throws Exception {
        Session session = overPostgres(RuntimeExecutionMode.BATCH);
        String twice =
                MERGE.formatted("totals")
                        .replace("(4, 7)", "(4, 7), (5, 1), (6, 1), (3, 1), (3, 2)");

        assertThatThrownBy(() -> merge(session, twice)).hasStackTraceContaining("more than once");
        assertThat(postgres.rows("SELECT * FROM totals ORDER BY id"))
                .containsExactly("1|Ada|10", "2|Bo|20", "3|Cy|30");
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void mergesIntoUpsertKafkaAndWritesOnlyChangedRows(RuntimeExecutionMode mode) throws Exception {
        String table =
                "CREATE TABLE totals "
                        + COLUMNS
                        + " WITH ("
                        + kafka.upsertOptions("", "totals")
                        + ")";
        flink.batch().run(table, "INSERT INTO totals" + ROWS);

        merge(flink.session(mode).run(table), MERGE.formatted("totals"));

        assertThat(kafka.table("totals"))
                .containsExactlyInAnyOrder(
                        Totals.json(1, "Ada", 15),
                        Totals.json(3, "Cy", 30),
                        Totals.json(4, null, 7));
        assertThat(kafka.values("totals")).hasSize(6);
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void mergesIntoATableOfAPaimonCatalog(RuntimeExecutionMode mode) throws Exception {
        String catalog =
                "CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = '"
                        + folder.toUri()
                        + "')";
        String table = "lake.`default`.totals";
        Session batch =
                flink.batch()
                        .run(
                                catalog,
                                "CREATE TABLE " + table + COLUMNS,
                                "INSERT INTO " + table + ROWS);

        merge(flink.session(mode).run(catalog), MERGE.formatted(table));

        assertThat(batch.rows("SELECT * FROM " + table))
                .containsExactlyInAnyOrderElementsOf(MERGED);
    }

    @Test
    void aBatchStatementThatFailsLeavesPaimonAsItWas() throws Exception {
        String table = "lake.`default`.totals";
        Session batch =
                flink.batch()
                        .run(
                                "CREATE CATALOG lake WITH ('type' = 'paimon', 'warehouse' = '"
                                        + folder.toUri()
                                        + "')",
                                "CREATE TABLE " + table + COLUMNS,
                                "INSERT INTO " + table + ROWS);
        String twice =
                MERGE.formatted(table).replace("(4, 7)", "(4, 7), (5, 1), (6, 1), (3, 1), (3, 2)");

        assertThatThrownBy(() -> merge(batch, twice)).hasStackTraceContaining("more than once");
        assertThat(batch.rows("SELECT * FROM " + table))
                .containsExactlyInAnyOrder("1|Ada|10", "2|Bo|20", "3|Cy|30");
    }

    private Session overPostgres(RuntimeExecutionMode mode) throws Exception {
        postgres.execute(Totals.POSTGRES_TABLE + "INSERT INTO totals" + ROWS);
        return flink.session(mode)
                .run(
                        "CREATE TABLE totals "
                                + COLUMNS
                                + " WITH ("
                                + postgres.options("", "totals")
                                + ")");
    }

    private static void merge(Session session, String statement) throws Exception {
        session.watch(MergeInto.execute(session.tables(), statement)).awaitEnd();
    }
}
