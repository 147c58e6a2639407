package io.flinkmerge.targets;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Rows a second through {@code partial-jdbc} and through Flink's {@code jdbc} connector, into one
 * PostgreSQL server. {@code docs/performance.md} has the command and the results.
 */
class PartialJdbcBenchmark {

    private static final int ROWS = Integer.getInteger("benchmark.rows", 200_000);
    private static final int ROUNDS = Integer.getInteger("benchmark.rounds", 3);
    private static final Path RESULTS = Path.of("target", "partial-jdbc-benchmark.md");

    /** 20 KB of text that does not compress away. */
    private static final String DOCUMENT =
            "(SELECT jsonb_object_agg('key' || i, md5(i::text)) FROM generate_series(1, 440) i)";

    /**
     * Every event changes its row, and no key comes twice within a batch.
     *
     * @param stored how many rows the table starts with
     * @param values those of {@code (id, n, a, b, c)}, from the event's number {@code i}
     */
    private record Workload(String name, int events, int stored, String document, String values) {}

    private record Contender(String name, String connector, String urlSuffix, int batchSize) {}

    private static final List<Contender> CONTENDERS =
            List.of(
                    new Contender("`jdbc`", "jdbc", "", 100),
                    new Contender("`jdbc`, tuned", "jdbc", "&reWriteBatchedInserts=true", 1000),
                    new Contender("`partial-jdbc`", "partial-jdbc", "", 1000));

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();

    @Test
    void compare() throws Exception {
        int keys = ROWS / 4;
        int documents = Math.min(keys, 2000);
        String some = "IF(MOD(i / %d, 2) = 0, i, CAST(NULL AS BIGINT))";
        List<Workload> workloads =
                List.of(
                        new Workload("Narrow rows, all new", ROWS, 0, "NULL", "i, i, i, i, i"),
                        new Workload(
                                "Narrow rows, updated",
                                ROWS,
                                keys,
                                "NULL",
                                "MOD(i, %d) + 1, i, i, i, i".formatted(keys)),
                        new Workload(
                                "Narrow rows, 8 sets of columns",
                                ROWS,
                                keys,
                                "NULL",
                                ("MOD(i, %d) + 1, i, " + some + ", " + some + ", " + some)
                                        .formatted(keys, 1, 2, 4)),
                        new Workload(
                                "Numbers beside a 20 KB document",
                                ROWS / 50,
                                documents,
                                DOCUMENT,
                                "MOD(i, %d) + 1, i, i, i, i".formatted(documents)));
        List<String> lines = new ArrayList<>();
        lines.add(
                CONTENDERS.stream()
                        .map(Contender::name)
                        .collect(joining(" | ", "| Rows a second | ", " | To the faster |")));
        lines.add("|---" + "|--:".repeat(CONTENDERS.size() + 1) + "|");
        for (Workload workload : workloads) {
            lines.add(line(workload));
        }
        Files.write(RESULTS, lines);
    }

    /** The contenders take turns, and each gets the median of its rounds. */
    private String line(Workload workload) throws Exception {
        double[][] rates = new double[CONTENDERS.size()][ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            for (int i = 0; i < CONTENDERS.size(); i++) {
                rates[i][round] = rate(workload, CONTENDERS.get(i));
            }
        }
        double[] medians =
                Stream.of(rates)
                        .mapToDouble(each -> Arrays.stream(each).sorted().toArray()[ROUNDS / 2])
                        .toArray();
        return String.format(
                Locale.ROOT,
                "| %s | %,.0f | %,.0f | %,.0f | %.1fx |",
                workload.name(),
                medians[0],
                medians[1],
                medians[2],
                medians[2] / Math.max(medians[0], medians[1]));
    }

    /** Of the whole job, its start and its preload included. */
    private double rate(Workload workload, Contender contender) throws Exception {
        postgres.execute(
                """
                DROP TABLE IF EXISTS t;
                CREATE TABLE t (id bigint PRIMARY KEY, n bigint, a bigint, b bigint, c bigint, doc jsonb);
                INSERT INTO t (id, doc) SELECT id, %s FROM generate_series(1, %d) id;
                CHECKPOINT"""
                        .formatted(workload.document(), workload.stored()));
        postgres.execute("VACUUM ANALYZE t");
        Session session =
                flink.streaming()
                        .set("parallelism.default", "1")
                        .run(
                                """
                                CREATE TABLE numbers (i BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '100000000',
                                  'fields.i.kind' = 'sequence', 'fields.i.start' = '1', 'fields.i.end' = '%d')"""
                                        .formatted(workload.events()),
                                """
                                CREATE TABLE t (id BIGINT PRIMARY KEY NOT ENFORCED, n BIGINT, a BIGINT, b BIGINT, c BIGINT, doc STRING)
                                WITH ('connector' = 'merge', 'target.connector' = '%s', 'target.table-name' = 't',
                                  'target.url' = '%s&stringtype=unspecified%s', 'target.sink.buffer-flush.max-rows' = '%d')"""
                                        .formatted(
                                                contender.connector(),
                                                JdbcDatabase.of(postgres).url(),
                                                contender.urlSuffix(),
                                                contender.batchSize()));
        Job job =
                session.start(
                        "INSERT INTO t (id, n, a, b, c) SELECT "
                                + workload.values()
                                + " FROM numbers");
        long start = System.nanoTime();
        job.awaitEnd();
        double seconds = (System.nanoTime() - start) / 1e9;

        long keys = workload.stored() == 0 ? workload.events() : workload.stored();
        long sumOfLastEvents = keys * workload.events() - keys * (keys - 1) / 2;
        assertThat(postgres.rows("SELECT count(*), sum(n) FROM t"))
                .containsExactly(keys + "|" + sumOfLastEvents);
        return workload.events() / seconds;
    }
}
