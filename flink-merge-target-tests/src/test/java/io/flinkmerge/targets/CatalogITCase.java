package io.flinkmerge.targets;

import io.flinkmerge.table.MergeInto;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.util.ExceptionUtils;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

/** The {@code partial-jdbc} catalog on PostgreSQL. */
class CatalogITCase {

    private static final String USERS = "SELECT * FROM users ORDER BY id";
    private static final String INSERT =
            "INSERT INTO shop.`public`.users /*+ OPTIONS(%s'merge.columns.visits' = 'INCREMENT') */"
                    + " SELECT * FROM updates";

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();
    @TempDir Path folder;

    @BeforeEach
    void createTables() throws Exception {
        postgres.execute(
                """
                CREATE TABLE users (
                  id int PRIMARY KEY, phone text, tier text NOT NULL DEFAULT 'free', visits bigint,
                  doubled bigint GENERATED ALWAYS AS (visits * 2) STORED);
                INSERT INTO users VALUES (1, '555', 'pro', 10), (2, '556', 'pro', 20);
                CREATE TABLE log (line text UNIQUE);
                CREATE VIEW paying AS SELECT id FROM users WHERE tier = 'pro'""");
    }

    @Test
    void threeStatementsMergeMessagesIntoTheTable() throws Exception {
        withMessages(
                        "{\"id\": 1, \"visits\": 2, \"phone\": null, \"doubled\": 0}",
                        "{\"id\": 2, \"merge_delete\": true}",
                        "{\"id\": 3, \"visits\": 1}")
                .run(INSERT.formatted(""));

        assertThat(postgres.rows(USERS)).containsExactly("1|null|pro|12|24", "3|null|free|1|2");
    }

    @Test
    @Tag("slow")
    void anUnreadableMessageFailsTheJobWithItsReason() throws Exception {
        Session session = withMessages("{\"id\": 1, \"visits\": \"many\"}");

        assertThatThrownBy(() -> session.run(INSERT.formatted("")))
                .hasStackTraceContaining("\"many\" is not a number");
    }

    @Test
    @Tag("slow")
    void badMessagesReachTheRejectsThatAHintNames() throws Exception {
        postgres.execute(
                "CREATE TABLE rejects (reason text, detail text, event text, applied boolean,"
                        + " rejected_at timestamp(3))");

        withMessages(
                        "{oops",
                        "{\"visits\": 1}",
                        "{\"id\": 2, \"tier\": null}",
                        "{\"id\": 1, \"visits\": 1}")
                .run(
                        INSERT.formatted(
                                JdbcDatabase.of(postgres).options("rejects.", "rejects") + ", "));

        assertThat(postgres.rows("SELECT reason FROM rejects"))
                .containsExactlyInAnyOrder("MALFORMED", "NULL_KEY", "TARGET_REFUSED");
        assertThat(postgres.rows(USERS)).containsExactly("1|555|pro|11|22", "2|556|pro|20|40");
    }

    @Test
    @Tag("slow")
    void tablesAndViewsAreListedAndRead() throws Exception {
        Session session =
                withCatalog(flink.batch())
                        .run(
                                "USE CATALOG shop",
                                "INSERT INTO log VALUES ('a'), (CAST(NULL AS STRING))");

        assertThat(session.rows("SHOW DATABASES")).contains("public");
        assertThat(session.rows("SHOW TABLES")).contains("log", "paying", "users");
        assertThat(session.rows("SELECT * FROM users WHERE id = 1"))
                .containsExactly("1|555|pro|10|20|null|null|null");
        assertThat(session.rows("SELECT line, id FROM log, paying WHERE id = 2"))
                .containsExactlyInAnyOrder("a|2", "null|2");
    }

    @ParameterizedTest
    @EnumSource(names = {"STREAMING", "BATCH"})
    @Tag("slow")
    void aTableIsTheTargetOfMerge(RuntimeExecutionMode mode) throws Exception {
        MergeInto.execute(
                        withCatalog(flink.session(mode)).tables(),
                        """
                        MERGE INTO shop.`public`.users t
                        USING (VALUES (1, 5), (2, 0), (4, 7)) s (id, visits) ON t.id = s.id
                        WHEN MATCHED AND s.visits = 0 THEN DELETE
                        WHEN MATCHED THEN UPDATE SET visits = t.visits + s.visits, phone = NULL
                        WHEN NOT MATCHED THEN INSERT (id, visits) VALUES (s.id, s.visits)""")
                .await();

        assertThat(postgres.rows(USERS)).containsExactly("1|null|pro|15|30", "4|null|free|7|14");
    }

    @ParameterizedTest
    @CsvSource({"note, null", "merge_supplied, 555"})
    void aStarCopiesNullsUnlessTheSourceIsSparse(String extra, String phone) throws Exception {
        MergeInto.execute(
                        withCatalog(flink.batch()).tables(),
                        """
                        MERGE INTO shop.`public`.users t
                        USING (VALUES (1, CAST(NULL AS STRING), 3, ARRAY['id', 'visits'])) s (id, phone, visits, %s)
                        ON t.id = s.id
                        WHEN MATCHED AND s.%1$s IS NOT NULL THEN UPDATE SET *"""
                                .formatted(extra))
                .await();

        assertThat(postgres.rows(USERS)).contains("1|" + phone + "|pro|3|6");
    }

    @Test
    @Tag("slow")
    void everyTypeAndAnyNameComeBackAsTheyWere() throws Exception {
        postgres.execute(
                """
                CREATE SCHEMA "Sales_%";
                CREATE TYPE mood AS ENUM ('ok');
                CREATE TABLE "Sales_%"."Odd ""one""\" (
                  "Region" uuid, n smallint, m mood, j jsonb, tags text[], price numeric(9, 2),
                  free numeric, r real, ok boolean, b bytea, d date, t time, ts timestamp,
                  tz timestamptz(3), ip inet, PRIMARY KEY (n, "Region"));
                INSERT INTO "Sales_%"."Odd ""one""\" VALUES (
                  '00000000-0000-0000-0000-000000000001', 1, 'ok', '{"a": 1}', '{x,y}', 1.5, 2.25, 0.5,
                  true, '\\x01', '2025-01-31', '12:00:00.123', '2025-01-31 12:00:00.123456',
                  '2025-01-31 12:00:00.123Z', '10.0.0.1');
                CREATE TABLE copy (LIKE "Sales_%"."Odd ""one""\" INCLUDING ALL)""");
        Session session = withCatalog(flink.batch());

        session.run("INSERT INTO shop.`public`.copy SELECT * FROM shop.`Sales_%`.`Odd \"one\"`");

        assertThat(session.rows("SHOW TABLES IN shop.`Sales_%`")).containsExactly("Odd \"one\"");
        assertThat(
                        postgres.rows(
                                "SELECT count(*) FROM (TABLE copy INTERSECT TABLE"
                                        + " \"Sales_%\".\"Odd \"\"one\"\"\") same"))
                .containsExactly("1");
    }

    @Test
    void nothingShowsThePassword() throws Exception {
        String url = JdbcDatabase.of(postgres).url();
        String create = "CREATE CATALOG %s WITH ('type' = 'partial-jdbc', 'url' = '%s'%s)";
        Session session = flink.streaming().run(create.formatted("shop", url, ""));
        String insert = "INSERT INTO shop.`public`.users %s (id) VALUES (1)";

        assertThat(session.rows("SHOW CREATE TABLE shop.`public`.users").get(0))
                .contains("'merge.primary-key' = 'id'")
                .doesNotContain(Postgres.PASSWORD);
        assertThat(session.tables().compilePlanSql(insert.formatted("")).asJsonString())
                .doesNotContain(Postgres.PASSWORD);
        for (String statement :
                List.of(
                        insert.formatted("/*+ OPTIONS('merge.columns.phone' = 'INCREMENT') */"),
                        create.formatted("typo", url, ", 'user' = 'flink'"),
                        create.formatted("wrong", url.replace("/test", "/missing"), ""),
                        create.formatted("other", url.replace("postgresql", "db2"), ""))) {
            Throwable failure = catchThrowable(() -> session.run(statement));
            assertThat(failure).as(statement).isNotNull();
            assertThat(ExceptionUtils.stringifyException(failure))
                    .doesNotContain(Postgres.PASSWORD);
        }
    }

    @Test
    void aHintWithAnotherUrlDoesNotGetTheCatalogsLogin() throws Exception {
        Session session = withCatalog(flink.streaming());

        assertThat(
                        session.refusal(
                                "SELECT * FROM shop.`public`.users /*+ OPTIONS('target.url' = '"
                                        + postgres.url()
                                        + "') */"))
                .contains("role", "does not exist");
    }

    @Test
    void theDatabaseIsNotChangedThroughTheCatalog() throws Exception {
        Session session = withCatalog(flink.streaming());

        assertThatThrownBy(() -> session.run("DROP TABLE shop.`public`.users"))
                .hasStackTraceContaining("only shows what the database has");
        assertThat(session.refusal("SELECT * FROM shop.`public`.missing")).contains("not found");
    }

    private Session withMessages(String... messages) throws Exception {
        Path file = Files.write(folder.resolve("updates.jsonl"), List.of(messages));
        return withCatalog(flink.streaming().set("execution.checkpointing.interval", "100 ms"))
                .run(
                        """
                        CREATE TEMPORARY TABLE updates WITH (
                          'connector' = 'filesystem', 'path' = '%s', 'format' = 'merge-json'
                        ) LIKE shop.`public`.users (EXCLUDING OPTIONS)"""
                                .formatted(file.toUri()));
    }

    private Session withCatalog(Session session) throws Exception {
        return new Recipes("partial-jdbc.md").on(postgres).run(session, "The catalog");
    }
}
