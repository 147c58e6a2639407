package io.flinkmerge.targets;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import static org.assertj.core.api.Assertions.assertThat;

/** PostgreSQL as the target. */
class PostgresITCase {

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();
    @RegisterExtension final Kafka kafka = new Kafka();

    private final Recipes recipes = new Recipes().on(kafka).on(postgres);

    @Test
    void theRecipeMergesKafkaEventsIntoExistingRowsAndKeepsRejects() throws Exception {
        postgres.execute(recipes.postgres("PostgreSQL"));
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

        Job job = recipes.start(recipes.run(flink.streaming(), "The events"), "PostgreSQL");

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

    @Test
    void theDebeziumRecipeKeepsAToastedValueBesideASecondFeed() throws Exception {
        String heading = "Debezium and a second feed";
        postgres.execute(recipes.postgres(heading));
        String ada = "{\"id\":1,\"name\":\"Ada\",\"bio\":\"A long text\"}";
        String renamed = "{\"id\":1,\"name\":\"Ada L.\",\"bio\":\"__debezium_unavailable_value\"}";
        String bo = "{\"id\":2,\"name\":\"Bo\",\"bio\":null}";
        kafka.send(
                "shop.public.customers",
                "{\"op\":\"c\",\"after\":" + bo + "}",
                "{\"op\":\"c\",\"after\":" + ada + "}",
                "{\"op\":\"d\",\"before\":" + bo + "}",
                "{\"op\":\"u\",\"before\":" + ada + ",\"after\":" + renamed + "}");
        kafka.send("scores", "{\"id\":1,\"score\":42}");

        Job job = recipes.start(flink.streaming(), heading);

        job.eventually(
                () ->
                        assertThat(postgres.rows("SELECT * FROM customers_wide"))
                                .containsExactly("1|Ada L.|A long text|42"));
    }

    @Test
    void twoJobsAtOnceLeaveEachOthersColumnsIntact() throws Exception {
        String heading = "Several jobs, one table";
        postgres.execute(
                recipes.postgres(heading) + "INSERT INTO accounts VALUES (1, 'Ada', 'Oslo', 100)");
        kafka.send("moves", "{\"id\":2,\"name\":\"Bo\",\"city\":\"Rome\"}");
        kafka.send("payments", "{\"id\":2,\"balance\":1}");
        Job addresses = recipes.start(flink.streaming(), heading);
        Job balances = recipes.start(flink.streaming(), "The second job");
        awaitAccounts(addresses, "1|Ada|Oslo|100", "2|Bo|Rome|1");

        // By now each job has preloaded row 1, and could write back what it saw of the other's.
        kafka.send("payments", "{\"id\":1,\"balance\":5}");
        awaitAccounts(balances, "1|Ada|Oslo|105", "2|Bo|Rome|1");
        kafka.send("moves", "{\"id\":1,\"name\":\"Ada\",\"city\":\"Lima\"}");
        awaitAccounts(addresses, "1|Ada|Lima|105", "2|Bo|Rome|1");
        kafka.send("payments", "{\"id\":1,\"balance\":5}");
        awaitAccounts(balances, "1|Ada|Lima|110", "2|Bo|Rome|1");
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
    void boundsMeantForQueriesDoNotShortenThePreload() throws Exception {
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
