package io.flinkmerge.targets;

import org.apache.flink.api.common.RuntimeExecutionMode;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.nio.file.Files;
import java.nio.file.Path;

import static org.assertj.core.api.Assertions.assertThat;

/** PostgreSQL as the target. */
class PostgresITCase {

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();
    @RegisterExtension final Kafka kafka = new Kafka();

    @TempDir Path folder;

    @Test
    void kafkaEventsMergeIntoExistingRowsAndRejectsAreKept() throws Exception {
        postgres.execute(
                """
                CREATE TABLE profiles (
                  id bigint PRIMARY KEY, name text, attributes jsonb, visits bigint, updated_at timestamp(3)
                );
                CREATE TABLE profile_rejects (
                  reason text, detail text, event jsonb, applied boolean, rejected_at timestamp(3)
                )""");
        postgres.execute(
                """
                INSERT INTO profiles VALUES
                  (1, 'Ada', '{"plan": "free", "ui": {"theme": "dark"}}', 5, '2030-01-02'),
                  (2, 'Bo', NULL, 7, '2030-01-02')""");
        kafka.send(
                "profile-events",
                "{\"id\":1,\"attributes\":{\"ui\":{\"lang\":\"en\"}},\"visits\":1,\"updated_at\":\"2030-01-03 00:00:00\"}",
                "{\"id\":2,\"name\":\"Older than the row\",\"updated_at\":\"2030-01-01 00:00:00\"}",
                "{\"id\":3,\"name\":\"Cy\",\"updated_at\":\"2030-01-01 00:00:00\"}");

        Job job =
                declare(
                                "profile-events",
                                "profiles",
                                "id BIGINT, name STRING, attributes STRING, visits BIGINT, updated_at TIMESTAMP(3)",
                                """
                        'merge.columns.attributes' = 'MERGE_JSON', 'merge.columns.visits' = 'INCREMENT',
                        'merge.comparison-columns' = 'updated_at', %s"""
                                        .formatted(
                                                postgres.options("rejects.", "profile_rejects")
                                                        .replace(
                                                                postgres.url(),
                                                                postgres.url()
                                                                        + "?stringtype=unspecified")))
                        .start("INSERT INTO profiles SELECT * FROM events");

        job.eventually(
                () -> {
                    job.checkpoint();
                    assertThat(postgres.rows("SELECT * FROM profiles ORDER BY id"))
                            .containsExactly(
                                    "1|Ada|{\"ui\": {\"lang\": \"en\", \"theme\": \"dark\"}, \"plan\": \"free\"}|6|2030-01-03 00:00:00",
                                    "2|Bo|null|7|2030-01-02 00:00:00",
                                    "3|Cy|null|null|2030-01-01 00:00:00");
                    assertThat(
                                    postgres.rows(
                                            "SELECT reason, event ->> 'name', applied FROM profile_rejects"))
                            .containsExactly("STALE|Older than the row|f");
                });
    }

    @Tag("slow")
    @Test
    void twoJobsAtOnceLeaveEachOthersColumnsIntact() throws Exception {
        postgres.execute(
                """
                CREATE TABLE accounts (id bigint PRIMARY KEY, name text, city text, balance bigint);
                INSERT INTO accounts VALUES (1, 'Ada', 'Oslo', 100)""");
        kafka.send("moves", "{\"id\":2,\"name\":\"Bo\",\"city\":\"Rome\"}");
        kafka.send("payments", "{\"id\":2,\"balance\":1}");
        Job addresses =
                startOnAccounts(
                        "moves", "name, city", "'merge.families.address.columns' = 'name, city'");
        Job balances =
                startOnAccounts(
                        "payments",
                        "balance",
                        "'merge.families.money.columns' = 'balance', 'merge.columns.balance' = 'INCREMENT'");
        awaitAccounts(addresses, "1|Ada|Oslo|100", "2|Bo|Rome|1");

        // By now each job has preloaded row 1, and could write back what it saw of the other's.
        kafka.send("payments", "{\"id\":1,\"balance\":5}");
        awaitAccounts(balances, "1|Ada|Oslo|105", "2|Bo|Rome|1");
        kafka.send("moves", "{\"id\":1,\"name\":\"Ada\",\"city\":\"Lima\"}");
        awaitAccounts(addresses, "1|Ada|Lima|105", "2|Bo|Rome|1");
        kafka.send("payments", "{\"id\":1,\"balance\":5}");
        awaitAccounts(balances, "1|Ada|Lima|110", "2|Bo|Rome|1");
    }

    private Job startOnAccounts(String topic, String written, String options) throws Exception {
        String columns = "id BIGINT, name STRING, city STRING, balance BIGINT";
        String writer =
                ", 'merge.writer' = '%s', 'merge.write-columns' = '%s'".formatted(topic, written);
        return declare(topic, "accounts", columns, options + writer)
                .start(
                        "INSERT INTO accounts (id, %s) SELECT id, %1$s FROM events"
                                .formatted(written));
    }

    /** Declares the topic as {@code events}, and a merge table over the database's. */
    private Session declare(String topic, String table, String columns, String options)
            throws Exception {
        return flink.streaming()
                .set("execution.checkpointing.interval", "1 s")
                .run(
                        "CREATE TABLE events (%s) WITH (%s)"
                                .formatted(columns, kafka.eventOptions(topic)),
                        "CREATE TABLE %s (%s, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'merge', %s, %s)"
                                .formatted(
                                        table,
                                        columns,
                                        options,
                                        postgres.options("target.", table)));
    }

    private void awaitAccounts(Job job, String... rows) {
        job.eventually(
                () ->
                        assertThat(postgres.rows("SELECT * FROM accounts ORDER BY id"))
                                .containsExactly(rows));
    }

    @Test
    void familiesWithoutAVersionOfTheirOwnStartAtTheRows() throws Exception {
        postgres.execute(
                """
                CREATE TABLE wide (id int PRIMARY KEY, a text, b text, c text, c_at int, version int);
                INSERT INTO wide VALUES (1, 'a', 'b', 'c', 2, 10)""");

        flink.streaming()
                .run(
                        """
                        CREATE TABLE wide (
                          id INT PRIMARY KEY NOT ENFORCED, a STRING, b STRING, c STRING, c_at INT, version INT
                        ) WITH ('connector' = 'merge', 'merge.comparison-columns' = 'version',
                          'merge.families.a.columns' = 'a', 'merge.families.b.columns' = 'b',
                          'merge.families.c.columns' = 'c', 'merge.families.c.comparison-columns' = 'c_at',
                          %s)"""
                                .formatted(postgres.options("target.", "wide")),
                        """
                        EXECUTE STATEMENT SET BEGIN
                          INSERT INTO wide (id, a, version) VALUES (1, 'older', 9);
                          INSERT INTO wide (id, b, version) VALUES (1, 'newer', 11);
                          INSERT INTO wide (id, c, c_at, version) VALUES (1, 'newer', 3, 3);
                        END""");

        assertThat(postgres.rows("SELECT * FROM wide")).containsExactly("1|a|newer|newer|3|11");
    }

    @Test
    void aRowWaitsInStateForAColumnThatOnlyTheDatabaseRequires() throws Exception {
        postgres.passForYugabyte();
        postgres.execute(
                """
                CREATE TABLE totals (id bigint PRIMARY KEY, name text NOT NULL, total bigint);
                CREATE TABLE rejects (reason text, detail text, event text, applied boolean, rejected_at timestamp)""");

        flink.streaming()
                .run(
                        Totals.table(
                                postgres.options("target.", "totals"),
                                postgres.options("rejects.", "rejects")),
                        "INSERT INTO totals VALUES (1, CAST(NULL AS STRING), 1), (2, CAST(NULL AS STRING), 1), (1, 'Ada', 2)");

        assertThat(postgres.rows("SELECT * FROM totals")).containsExactly("1|Ada|3");
        assertThat(postgres.rows("SELECT reason FROM rejects"))
                .containsExactly("INCOMPLETE_ROW", "INCOMPLETE_ROW");
    }

    @ParameterizedTest
    @CsvSource({"STREAMING, new-row", "BATCH, new-row", "STREAMING, lookup"})
    void paddingAndTheSignOfZeroMakeNoNewKey(RuntimeExecutionMode mode, String onMiss)
            throws Exception {
        postgres.passForYugabyte();
        postgres.execute(
                """
                CREATE TABLE codes (code char(6), x float8, name text, n int, PRIMARY KEY (code, x));
                INSERT INTO codes VALUES ('AB', 0, 'kept', 40)""");
        Files.writeString(folder.resolve("events"), "{\"code\":\"AB\",\"x\":\"-0.0\",\"n\":2}");

        flink.session(mode)
                .run(
                        """
                CREATE TABLE codes (code CHAR(6), x DOUBLE, name STRING, n INT, PRIMARY KEY (x, code) NOT ENFORCED)
                WITH ('connector' = 'merge', 'merge.columns.n' = 'INCREMENT', 'merge.on-miss' = '%s', %s)"""
                                .formatted(onMiss, postgres.options("target.", "codes")),
                        """
                CREATE TABLE events (code CHAR(6), x DOUBLE, n INT)
                WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '%s')"""
                                .formatted(folder.toUri()),
                        "INSERT INTO codes (code, x, n) SELECT code, x, n FROM events");

        assertThat(postgres.rows("SELECT name, n FROM codes")).containsExactly("kept|42");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "uuid | STRING | timestamp(3) | Key column 'k' is uuid",
                "char(4) | STRING | timestamp(3) | Key column 'k'",
                "timestamp(0) | TIMESTAMP(3) | timestamp(3) | Key column 'k'",
                "numeric(9, 1) | DECIMAL(9, 2) | timestamp(3) | Key column 'k'",
                "numeric | DECIMAL(9, 2) | timestamp(0) | Comparison column 'v'",
                "text | STRING | timestamp(0) | Comparison column 'v'",
                "timestamp(3) | TIMESTAMP(3) | timestamp(0) | Comparison column 'v'",
                " | STRING | | cannot be read from here"
            })
    void keysAndVersionsThatTheDatabaseChangesAreRefused(
            String stored, String declared, String version, String message) throws Exception {
        postgres.passForYugabyte();
        if (stored != null) {
            postgres.execute("CREATE TABLE odd (k %s, v %s)".formatted(stored, version));
        }
        Session session =
                flink.streaming()
                        .run(
                                """
                CREATE TABLE odd (k %s PRIMARY KEY NOT ENFORCED, v TIMESTAMP(3))
                WITH ('connector' = 'merge', 'merge.comparison-columns' = 'v', %s)"""
                                        .formatted(declared, postgres.options("target.", "odd")));
        String insert = "INSERT INTO odd SELECT * FROM odd";

        assertThat(session.refusal(insert)).contains(message, "'merge.assume' = 'exact-values'");
        assertThat(
                        session.run("ALTER TABLE odd SET ('merge.assume' = 'exact-values')")
                                .explain(insert))
                .contains("odd");
    }

    @Test
    void aTableOfTheJdbcCatalogIsATarget() throws Exception {
        postgres.execute(Totals.POSTGRES_TABLE + "INSERT INTO totals VALUES (1, 'Ada', 10)");
        int slash = postgres.url().lastIndexOf('/');
        String database = postgres.url().substring(slash + 1);
        String catalog =
                "'$type' = 'jdbc', '$base-url' = '%s', '$default-database' = '%s', '$username' = '%s', '$password' = '%s'"
                        .formatted(
                                postgres.url().substring(0, slash),
                                database,
                                Postgres.USER,
                                Postgres.PASSWORD);

        flink.streaming()
                .run(
                        "CREATE CATALOG pg WITH (" + catalog.replace("$", "") + ")",
                        """
                CREATE TABLE totals WITH ('connector' = 'merge', 'merge.columns.total' = 'INCREMENT',
                  'target.table' = '%s', %s) LIKE %1$s (EXCLUDING OPTIONS)"""
                                .formatted(
                                        "pg." + database + ".`public.totals`",
                                        catalog.replace("$", "target.catalog.")),
                        "INSERT INTO totals (id, total) VALUES (1, 1)");

        assertThat(postgres.rows("SELECT * FROM totals")).containsExactly("1|Ada|11");
    }

    @Test
    void boundsMeantForQueriesDoNotShortenThePreload() throws Exception {
        postgres.passForYugabyte();
        postgres.execute(Totals.POSTGRES_TABLE + "INSERT INTO totals VALUES (500, 'Ada', 10)");
        String bounds =
                """
                'target.scan.partition.column' = 'id', 'target.scan.partition.num' = '2',
                'target.scan.partition.lower-bound' = '0', 'target.scan.partition.upper-bound' = '9'""";

        flink.batch()
                .run(
                        Totals.table(postgres.options("target.", "totals"), bounds),
                        "INSERT INTO totals (id, total) VALUES (500, 1)");

        assertThat(postgres.rows("SELECT * FROM totals")).containsExactly("500|Ada|11");
    }
}
