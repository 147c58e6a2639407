package io.flinkmerge.targets;

import io.flinkmerge.datastream.Merge;
import io.flinkmerge.jdbc.JdbcTable;
import io.flinkmerge.spec.MergeSpec;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Events a second into one PostgreSQL server, through a merge and through an INSERT ... ON CONFLICT
 * that adds and concatenates in SQL. {@code docs/performance.md} has the command and the results.
 */
class PartialJdbcBenchmark {

    private static final int EVENTS = Integer.getInteger("benchmark.events", 1_000_000);
    private static final int ROUNDS = Integer.getInteger("benchmark.rounds", 3);
    private static final int PARALLELISM = Integer.getInteger("benchmark.parallelism", 1);
    private static final int KEYS = 200_000;
    private static final int BATCH = 1000;
    private static final Path RESULTS = Path.of("target", "partial-jdbc-benchmark.md");

    private static final MergeSpec SPEC =
            MergeSpec.builder(Event.class)
                    .primaryKey("id")
                    .strategy("n", MergeStrategy.increment())
                    .strategy("doc", MergeStrategy.mergeJson())
                    .build();

    private static volatile long sent;

    /** Adds one to a counter, and sets a member of a small document. */
    public record Event(Long id, Long n, String doc) {}

    private enum Keys {
        UNIFORM,
        /**
         * Close to Zipf's law with an exponent of 1.2: ten keys have about two fifths of the
         * events.
         */
        SKEWED;

        long of(long number) {
            double share = new SplittableRandom(number).nextDouble();
            return (long)
                    (this == UNIFORM
                            ? share * KEYS
                            : Math.pow(1 - share * (1 - Math.pow(KEYS, -0.2)), -5) - 1);
        }
    }

    private enum Contender {
        MERGE,
        /** A batch of one-row statements, which the driver rewrites into long lists of values. */
        VALUES,
        /** One statement that takes an array for each column. */
        ARRAYS
    }

    /** The application's time is that of its whole statement, of which the wait is a part. */
    private record Result(double eventsPerSecond, double applicationMillis) {}

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();
    @TempDir Path checkpoints;

    /** The contenders take turns after a short warm-up, and each gets the median of its rounds. */
    @Test
    void compare() throws Exception {
        List<String> lines = new ArrayList<>();
        lines.add("| Keys | Contender | Events/s | Merge's ratio | Application's p99, ms |");
        lines.add("|---|---|--:|--:|--:|");
        for (Contender contender : Contender.values()) {
            run(Keys.UNIFORM, contender, contender == Contender.MERGE ? EVENTS : EVENTS / 4);
        }
        for (Keys keys : Keys.values()) {
            Map<Contender, List<Result>> results = new EnumMap<>(Contender.class);
            for (int round = 0; round < ROUNDS; round++) {
                for (Contender contender : Contender.values()) {
                    results.computeIfAbsent(contender, first -> new ArrayList<>())
                            .add(run(keys, contender, EVENTS));
                }
            }
            double merged = median(results.get(Contender.MERGE), Result::eventsPerSecond);
            results.forEach(
                    (contender, rounds) ->
                            lines.add(
                                    String.format(
                                            Locale.ROOT,
                                            "| %s | %s | %,.0f | %.2f | %.0f |",
                                            keys,
                                            contender,
                                            median(rounds, Result::eventsPerSecond),
                                            merged / median(rounds, Result::eventsPerSecond),
                                            median(rounds, Result::applicationMillis))));
        }
        Files.write(RESULTS, lines);
    }

    /** The live heap while events gather for a checkpoint that is a minute away. */
    @ParameterizedTest
    @ValueSource(strings = {"rocksdb", "hashmap"})
    void heap(String backend) throws Exception {
        createTable();
        Map<String, String> settings =
                Map.of(
                        "state.backend.type",
                        backend,
                        "execution.checkpointing.interval",
                        "1 min",
                        "execution.checkpointing.min-pause",
                        "1 min",
                        "execution.checkpointing.dir",
                        checkpoints.toUri().toString());
        StreamExecutionEnvironment env =
                flink.environment(Configuration.fromMap(settings), PARALLELISM);
        merge(events(env, Keys.UNIFORM, Long.MAX_VALUE - 1));
        sent = 0;
        flink.start(env);

        List<String> lines =
                new ArrayList<>(List.of("| Events waiting | Live heap, MB |", "|--:|--:|"));
        for (long waiting = EVENTS; waiting <= 9L * EVENTS; waiting += 4L * EVENTS) {
            while (sent < waiting) {
                Thread.sleep(10);
            }
            System.gc();
            long bytes = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
            lines.add(String.format(Locale.ROOT, "| %,d | %d |", sent, bytes >> 20));
        }
        Files.write(RESULTS.resolveSibling("partial-jdbc-heap-" + backend + ".md"), lines);
    }

    /** Times the whole job, with a checkpoint each second. */
    private Result run(Keys keys, Contender contender, int count) throws Exception {
        createTable();
        JdbcDatabase database = JdbcDatabase.of(postgres);
        Map<String, String> settings =
                Map.of(
                        "execution.checkpointing.interval",
                        "1 s",
                        "execution.checkpointing.dir",
                        checkpoints.toUri().toString());
        StreamExecutionEnvironment env =
                flink.environment(Configuration.fromMap(settings), PARALLELISM);
        DataStream<Event> events = events(env, keys, count);
        if (contender == Contender.MERGE) {
            merge(events);
        } else {
            events.keyBy(Event::id)
                    .sinkTo(new Upserts(database.url(), contender == Contender.ARRAYS));
        }

        try (Application application =
                new Application(
                        database,
                        "UPDATE t SET n = n + 1 WHERE id = ?",
                        LongStream.iterate(-1, i -> i - 1).map(keys::of).iterator()::nextLong)) {
            long start = System.nanoTime();
            flink.start(env).awaitEnd();
            double seconds = (System.nanoTime() - start) / 1e9;
            long[] waits =
                    application.stop().stream()
                            .mapToLong(write -> write.took().toNanos())
                            .sorted()
                            .toArray();

            assertThat(postgres.rows("SELECT sum(n) FROM t"))
                    .containsExactly(String.valueOf(count + waits.length));
            return new Result(count / seconds, waits[waits.length * 99 / 100] / 1e6);
        }
    }

    private void createTable() throws SQLException {
        postgres.execute(
                """
                DROP TABLE IF EXISTS t;
                CREATE TABLE t (id bigint PRIMARY KEY, n bigint, name text, doc jsonb);
                INSERT INTO t SELECT id, 0, 'name', '{"a":1,"b":{"c":2}}' FROM generate_series(0, %d) id;
                CHECKPOINT"""
                        .formatted(KEYS - 1));
        postgres.execute("VACUUM ANALYZE t");
    }

    private static DataStream<Event> events(StreamExecutionEnvironment env, Keys keys, long count) {
        return env.fromSequence(1, count)
                .map(
                        i -> {
                            if (i % 1024 == 0) {
                                sent = i;
                            }
                            return new Event(keys.of(i), 1L, "{\"a\":" + i + "}");
                        });
    }

    private void merge(DataStream<Event> events) {
        JdbcTable.of(JdbcDatabase.of(postgres).url(), "t")
                .write(Merge.ofObjects(SPEC, Event.class).withUid("t"), events);
    }

    private static double median(List<Result> results, ToDoubleFunction<Result> figure) {
        return results.stream().mapToDouble(figure).sorted().toArray()[results.size() / 2];
    }

    /** What a careful user would write by hand. It counts twice after a failure. */
    private record Upserts(String url, boolean sendsArrays) implements Sink<Event> {

        @Override
        public SinkWriter<Event> createWriter(WriterInitContext context) throws IOException {
            try {
                Properties settings = new Properties();
                settings.put("reWriteBatchedInserts", String.valueOf(!sendsArrays));
                return new UpsertWriter(DriverManager.getConnection(url, settings), sendsArrays);
            } catch (SQLException e) {
                throw new IOException(e);
            }
        }
    }

    /**
     * A statement can change a row only once, so a key's second event goes into the batch's second
     * statement, and so on.
     */
    private static final class UpsertWriter implements SinkWriter<Event> {

        private final List<List<Event>> statements = new ArrayList<>();
        private final Map<Long, Integer> counts = new HashMap<>();
        private final Connection connection;
        private final PreparedStatement upsert;
        private final boolean sendsArrays;
        private int size;

        UpsertWriter(Connection connection, boolean sendsArrays) throws SQLException {
            this.sendsArrays = sendsArrays;
            this.connection = connection;
            connection.setAutoCommit(false);
            this.upsert =
                    connection.prepareStatement(
                            "INSERT INTO t (id, n, doc) "
                                    + (sendsArrays
                                            ? "SELECT id, n, doc::jsonb FROM unnest(?, ?, ?) e (id, n, doc)"
                                            : "VALUES (?, ?, ?::jsonb)")
                                    + " ON CONFLICT (id) DO UPDATE SET n = t.n + excluded.n, doc = t.doc || excluded.doc");
        }

        @Override
        public void write(Event event, Context context) throws IOException {
            int count = counts.merge(event.id(), 1, Integer::sum);
            if (count > statements.size()) {
                statements.add(new ArrayList<>());
            }
            statements.get(count - 1).add(event);
            if (++size == BATCH) {
                flush(false);
            }
        }

        @Override
        public void flush(boolean endOfInput) throws IOException {
            try {
                for (List<Event> events : statements) {
                    events.sort(Comparator.comparing(Event::id));
                    if (sendsArrays) {
                        addArrays(events);
                    } else {
                        sendValues(events);
                    }
                }
                upsert.executeBatch();
                connection.commit();
            } catch (SQLException e) {
                throw new IOException(e);
            }
            statements.clear();
            counts.clear();
            size = 0;
        }

        @Override
        public void close() throws SQLException {
            connection.close();
        }

        private void addArrays(List<Event> events) throws SQLException {
            upsert.setObject(1, events.stream().mapToLong(Event::id).toArray());
            upsert.setObject(2, events.stream().mapToLong(Event::n).toArray());
            upsert.setObject(3, events.stream().map(Event::doc).toArray(String[]::new));
            upsert.addBatch();
        }

        /** The driver would join a longer batch into a statement that has a key twice. */
        private void sendValues(List<Event> events) throws SQLException {
            for (Event event : events) {
                upsert.setLong(1, event.id());
                upsert.setLong(2, event.n());
                upsert.setString(3, event.doc());
                upsert.addBatch();
            }
            upsert.executeBatch();
        }
    }
}
