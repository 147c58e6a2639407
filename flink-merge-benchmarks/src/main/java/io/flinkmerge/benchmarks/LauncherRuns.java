package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.job.Contender;
import io.flinkmerge.benchmarks.job.FileScript;
import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Times {@code bin/flink-merge} from its start to its first row, or to the end of a file. */
final class LauncherRuns {

    static final String FIRST_ROW = "first row";

    private static final String ONE_ROW =
            """
            CREATE TABLE people (id INT, name STRING, PRIMARY KEY (id) NOT ENFORCED) WITH (%s);
            INSERT INTO people VALUES (1, 'Ada');
            """;
    private static final String MERGE = "'connector' = 'merge', 'target.connector' = 'print'";
    private static final String FLOOR = "'connector' = 'print'";
    private static final String PRINTED = "+I[1, Ada]";

    private final Settings settings;

    private LauncherRuns(Settings settings) {
        this.settings = settings;
    }

    /** Starts the launcher once, so that it builds itself before anything is timed. */
    static LauncherRuns built(Settings settings) throws IOException, InterruptedException {
        LauncherRuns launcher = new LauncherRuns(settings);
        if (launcher.start("--version").waitFor() != 0) {
            throw new IOException("The launcher does not start.");
        }
        return launcher;
    }

    List<Measurement> timeFirstRow(int round) throws IOException, InterruptedException {
        List<Measurement> measurements = new ArrayList<>();
        for (Contender contender :
                Plan.inTurn(List.of(Contender.MERGE, Contender.FLOOR), round, settings)) {
            String sql = ONE_ROW.formatted(contender.usesMerge() ? MERGE : FLOOR);
            measurements.add(time(FIRST_ROW, contender, sql, true));
        }
        return measurements;
    }

    List<Measurement> timeFile(Match match, int round) throws IOException, InterruptedException {
        Path file = Files.createTempFile("flink-merge-benchmark", ".json");
        try {
            FileScript script = new FileScript(match.scenario(), file);
            List<Measurement> measurements = new ArrayList<>();
            for (Contender contender : Plan.inTurn(match.contenders(), round, settings)) {
                measurements.add(
                        time(match.scenario().name(), contender, script.sql(contender), false));
            }
            return measurements;
        } finally {
            Files.delete(file);
        }
    }

    private Measurement time(String scenario, Contender contender, String sql, boolean toFirstRow)
            throws IOException, InterruptedException {
        Path script = Files.writeString(Files.createTempFile("flink-merge-benchmark", ".sql"), sql);
        try {
            long start = System.nanoTime();
            Process process = start(script.toString());
            try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
                boolean printed = output.lines().anyMatch(line -> line.endsWith(PRINTED));
                double seconds = (System.nanoTime() - start) / 1e9;
                if (process.waitFor() != 0 || printed != toFirstRow) {
                    throw new IOException("The launcher has failed at " + scenario + ".");
                }
                return new Measurement(
                        scenario, contender.toString(), Map.of(Metric.SECONDS, seconds));
            }
        } finally {
            Files.delete(script);
        }
    }

    private Process start(String argument) throws IOException {
        Process process =
                new ProcessBuilder(System.getProperty("benchmark.launcher"), argument)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
        CompletableFuture.delayedExecutor(settings.timeout, TimeUnit.SECONDS)
                .execute(process::destroy);
        return process;
    }
}
