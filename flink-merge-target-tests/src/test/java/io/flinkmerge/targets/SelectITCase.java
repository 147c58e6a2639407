package io.flinkmerge.targets;

import org.apache.flink.api.common.RuntimeExecutionMode;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.file.Path;

import static org.assertj.core.api.Assertions.assertThat;

/** {@code SELECT} from a merge table, with and without columns that its target lacks. */
class SelectITCase {

    private static final String LOOKUP =
            """
            SELECT k.id, t.* FROM (SELECT id, PROCTIME() AS now FROM (VALUES (1), (9)) v (id)) k
            LEFT JOIN totals FOR SYSTEM_TIME AS OF k.now t ON t.id = CAST(k.id AS BIGINT)""";

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();
    @RegisterExtension final Kafka kafka = new Kafka();
    @TempDir Path folder;

    @BeforeEach
    void fillTheTarget() throws Exception {
        postgres.execute(
                Totals.POSTGRES_TABLE
                        + "INSERT INTO totals VALUES (1, 'Ada', 10), (2, 'Bo', 20), (3, NULL, 30)");
    }

    @Test
    void projectionsFiltersAndLimitsReachTheTarget() throws Exception {
        Session session = flink.batch().run(Totals.table(postgres.options("target.", "totals")));
        String query = "SELECT name FROM totals WHERE total > 15";

        assertThat(session.rows(query)).containsExactlyInAnyOrder("Bo", "null");
        assertThat(session.explain(query)).contains("filter=[>(total, 15", "project=[name]");
        assertThat(session.explain("SELECT * FROM totals LIMIT 1")).contains("limit=[1]");
    }

    @Test
    void aLookupJoinReadsTheTarget() throws Exception {
        Session session =
                flink.streaming().run(Totals.table(postgres.options("target.", "totals")));

        assertThat(session.rows(LOOKUP))
                .containsExactlyInAnyOrder("1|1|Ada|10", "9|null|null|null");
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    void eventOnlyColumnsReadAsNull(RuntimeExecutionMode mode) throws Exception {
        Session session = flink.session(mode).run(padded(postgres.options("target.", "totals")));

        assertThat(session.rows("SELECT * FROM totals"))
                .containsExactlyInAnyOrder(
                        "null|1|20|Ada|null|10", "null|2|40|Bo|null|20", "null|3|60|null|null|30");
    }

    @Test
    void onlyFiltersOnStoredColumnsArePushedDown() throws Exception {
        Session session = flink.batch().run(padded(postgres.options("target.", "totals")));
        String query = "SELECT id FROM totals WHERE total > 15 AND (gone OR name = 'Bo')";

        assertThat(session.rows(query)).containsExactly("2");
        assertThat(session.explain(query))
                .containsPattern(
                        "filter=\\[>\\(total, 15[^,]*\\)\\], project=\\[gone, id, name\\]");
    }

    @Test
    void aQueryOfEventOnlyColumnsStillCountsRows() throws Exception {
        Session session = flink.batch().run(padded(postgres.options("target.", "totals")));

        assertThat(session.rows("SELECT gone FROM totals LIMIT 2")).containsExactly("null", "null");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'target.lookup.cache' = 'NONE'",
                "'target.lookup.cache' = 'PARTIAL', 'target.lookup.partial-cache.max-rows' = '9'"
            })
    void aLookupJoinPadsEventOnlyColumns(String cache) throws Exception {
        Session session =
                flink.streaming().run(padded(postgres.options("target.", "totals") + "," + cache));

        assertThat(session.rows(LOOKUP))
                .containsExactlyInAnyOrder(
                        "1|null|1|20|Ada|null|10", "9|null|null|null|null|null|null");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aLookupJoinIntoPaimonPadsEventOnlyColumns(boolean async) throws Exception {
        String table =
                padded(PaimonITCase.options(folder) + ", 'target.lookup.async' = '" + async + "'");
        flink.batch().run(table, "INSERT INTO totals (id, name, total) VALUES (1, 'Ada', 10)");

        assertThat(flink.streaming().run(table).rows(LOOKUP))
                .containsExactlyInAnyOrder(
                        "1|null|1|20|Ada|null|10", "9|null|null|null|null|null|null");
    }

    @Test
    void aLookupByAnEventOnlyColumnIsRefused() throws Exception {
        Session session = flink.streaming().run(padded(postgres.options("target.", "totals")));

        assertThat(session.refusal(LOOKUP + " AND t.gone = (k.id > 1)"))
                .contains("'gone' exists in events only");
    }

    @Test
    void theTablesWatermarkAppliesToATargetThatCannotGenerateIt() throws Exception {
        assertWindows(flink.streaming().run(padded(postgres.options("target.", "totals"))));
    }

    @Test
    void theTablesWatermarkIsPushedIntoATargetThatCan() throws Exception {
        String bounded = ", 'target.scan.bounded.mode' = 'latest-offset'";

        assertWindows(
                flink.streaming()
                        .run(
                                padded(kafka.upsertOptions("target.", "totals") + bounded),
                                "INSERT INTO totals (id, total) VALUES (1, 10), (2, 20), (3, 30)"));
    }

    private static void assertWindows(Session session) throws Exception {
        session.run(
                "ALTER TABLE totals ADD (t AS TO_TIMESTAMP_LTZ(total, 0), WATERMARK FOR t AS t - INTERVAL '1' MINUTE)");
        String query =
                """
                SELECT SUM(total), COUNT(gone)
                FROM TUMBLE(TABLE totals, DESCRIPTOR(t), INTERVAL '20' SECOND)
                GROUP BY window_start, window_end""";

        assertThat(session.explain(query)).contains("watermark=[");
        assertThat(session.rows(query)).containsExactlyInAnyOrder("10|0", "50|0");
    }

    @Test
    void aTargetThatCannotBeReadIsNamed() throws Exception {
        Session session = flink.batch().run(Totals.table("'target.connector' = 'blackhole'"));

        assertThat(session.refusal("SELECT * FROM totals"))
                .contains("'target.connector' is 'blackhole'", "cannot be read");
    }

    private static String padded(String options) {
        return """
                CREATE TABLE totals (
                  gone BOOLEAN, id BIGINT PRIMARY KEY NOT ENFORCED, twice AS total * 2, name STRING,
                  sent ARRAY<STRING>, total BIGINT
                ) WITH ('connector' = 'merge', 'merge.delete-column' = 'gone',
                        'merge.supplied-column' = 'sent', %s)"""
                .formatted(options);
    }
}
