package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.job.Contender;
import io.flinkmerge.benchmarks.job.Trial;
import io.flinkmerge.benchmarks.job.TrialMain;
import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;

import org.apache.flink.util.FileUtils;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs trials and microbenchmarks in fresh JVMs. */
final class Forks {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int ITERATIONS = 5;

    /** What the trials of one JVM have measured, and its output if any of them failed. */
    record Outcome(List<Measurement> measurements, @Nullable String failure) {}

    private final Settings settings;

    Forks(Settings settings) {
        this.settings = settings;
    }

    /** Runs trials one after another, in one JVM. */
    Outcome run(List<Trial> trials) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("flink-merge-benchmark");
        Path log = folder.resolve("output.log");
        JSON.writeValue(folder.resolve(TrialMain.TRIAL_FILE).toFile(), trials);
        File results = folder.resolve(TrialMain.RESULT_FILE).toFile();
        JSON.writeValue(results, List.of());
        Process process =
                new ProcessBuilder(command(trials.get(0), folder))
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        Thread onInterrupt = new Thread(() -> cleanUp(process, folder));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            String failure = null;
            if (!process.waitFor(settings.timeout, TimeUnit.SECONDS)) {
                failure = "No result after " + settings.timeout + " s.\n" + Files.readString(log);
            } else if (process.exitValue() != 0) {
                failure = "Exit code " + process.exitValue() + ".\n" + Files.readString(log);
            }
            return new Outcome(List.of(JSON.readValue(results, Measurement[].class)), failure);
        } finally {
            cleanUp(process, folder);
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        }
    }

    /** Runs the contenders of one scenario, which are the methods of a JMH class. */
    List<Measurement> run(Class<?> microbenchmark, String scenario) throws RunnerException {
        OptionsBuilder options = new OptionsBuilder();
        options.include(microbenchmark.getName())
                .param("scenario", scenario)
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .forks(1)
                .jvmArgs(
                        Stream.concat(
                                        Stream.of(
                                                "-Xms1g",
                                                "-Xmx1g",
                                                "-XX:+UseG1GC",
                                                "-XX:+AlwaysPreTouch"),
                                        settings.jvmArguments.stream())
                                .toArray(String[]::new))
                .warmupIterations(3)
                .warmupTime(TimeValue.milliseconds(settings.warmUp * 100L))
                .measurementIterations(ITERATIONS)
                .measurementTime(TimeValue.milliseconds(settings.seconds * 1000L / 3 / ITERATIONS))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        List<Measurement> measurements = new ArrayList<>();
        for (RunResult result : new Runner(options.build()).run()) {
            measurements.add(
                    new Measurement(
                            scenario,
                            result.getPrimaryResult().getLabel(),
                            Map.of(Metric.NANOS, result.getPrimaryResult().getScore())));
        }
        return measurements;
    }

    private static void cleanUp(Process process, Path folder) {
        process.destroyForcibly().onExit().join();
        FileUtils.deleteDirectoryQuietly(folder.toFile());
    }

    private List<String> command(Trial trial, Path folder) {
        String heap = trial.scenario().heap();
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(
                List.of(
                        "-Xmx" + heap,
                        "-XX:+UseG1GC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "--add-opens=java.base/java.nio=ALL-UNNAMED",
                        "-Djava.io.tmpdir=" + folder));
        if (!trial.check()) {
            command.addAll(List.of("-Xms" + heap, "-XX:+AlwaysPreTouch"));
        }
        command.addAll(settings.jvmArguments);
        command.addAll(
                List.of("-cp", classPath(trial), TrialMain.class.getName(), folder.toString()));
        return command;
    }

    /** Fluss's server bundles its own RocksDB, which comes ahead of Flink's in its trials alone. */
    private static String classPath(Trial trial) {
        boolean fluss = trial.contender() == Contender.FLUSS;
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .sorted(Comparator.comparing(entry -> entry.contains("fluss-server") != fluss))
                .collect(Collectors.joining(File.pathSeparator));
    }
}
