package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.job.Contender;
import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Times {@code bin/flink-merge} from its start to the first row that it prints. */
final class LauncherStart {
    static final List<Contender> CONTENDERS = List.of(Contender.MERGE, Contender.FLOOR);

    private static final String SCRIPT =
            """
            CREATE TABLE people (id INT, name STRING, PRIMARY KEY (id) NOT ENFORCED) WITH (%s);
            INSERT INTO people VALUES (1, 'Ada');
            """;
    private static final String MERGE = "'connector' = 'merge', 'target.connector' = 'print'";
    private static final String FLOOR = "'connector' = 'print'";
    private static final String FIRST_ROW = "+I[1, Ada]";

    private final int timeoutSeconds;

    private LauncherStart(int timeoutSeconds) {
        this.timeoutSeconds = timeoutSeconds;
    }

    /** Starts the launcher once, so that it builds itself before anything is timed. */
    static LauncherStart built(int timeoutSeconds) throws IOException, InterruptedException {
        LauncherStart launcher = new LauncherStart(timeoutSeconds);
        if (launcher.start("--version").waitFor() != 0) {
            throw new IOException("The launcher does not start.");
        }
        return launcher;
    }

    Measurement time(Contender contender) throws IOException, InterruptedException {
        Path script = Files.createTempFile("flink-merge-benchmark", ".sql");
        try {
            Files.writeString(
                    script, SCRIPT.formatted(contender == Contender.MERGE ? MERGE : FLOOR));
            long start = System.nanoTime();
            Process process = start(script.toString());
            try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
                boolean printed = output.lines().anyMatch(line -> line.endsWith(FIRST_ROW));
                double seconds = (System.nanoTime() - start) / 1e9;
                if (process.waitFor() != 0 || !printed) {
                    throw new IOException("The launcher failed, or did not print " + FIRST_ROW);
                }
                return new Measurement(
                        "first row", contender.toString(), Map.of(Metric.SECONDS, seconds));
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
        CompletableFuture.delayedExecutor(timeoutSeconds, TimeUnit.SECONDS)
                .execute(process::destroy);
        return process;
    }
}
