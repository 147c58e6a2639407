package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.job.Trial;
import io.flinkmerge.benchmarks.job.TrialMain;
import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;

import org.apache.flink.util.FileUtils;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs each trial and each microbenchmark in a JVM of its own. */
final class Forks {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int SLICE_MILLIS = 50;

    private final Settings settings;

    Forks(Settings settings) {
        this.settings = settings;
    }

    /** Runs a trial, or throws an exception that holds its output. */
    List<Measurement> run(Trial trial) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("flink-merge-benchmark");
        Path log = folder.resolve("output.log");
        JSON.writeValue(folder.resolve(TrialMain.TRIAL_FILE).toFile(), trial);
        Process process =
                new ProcessBuilder(command(trial, folder))
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start();
        Thread onInterrupt = new Thread(() -> cleanUp(process, folder));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            if (!process.waitFor(settings.timeout, TimeUnit.SECONDS)) {
                throw new IOException(
                        "No result after " + settings.timeout + " s.\n" + Files.readString(log));
            }
            if (process.exitValue() != 0) {
                throw new IOException(
                        "Exit code " + process.exitValue() + ".\n" + Files.readString(log));
            }
            return List.of(
                    JSON.readValue(
                            folder.resolve(TrialMain.RESULT_FILE).toFile(), Measurement[].class));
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
                .warmupTime(TimeValue.milliseconds(settings.warmUp * 200L))
                .measurementIterations(settings.seconds * 1000 / 3 / SLICE_MILLIS)
                .measurementTime(TimeValue.milliseconds(SLICE_MILLIS))
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT);
        List<Measurement> measurements = new ArrayList<>();
        for (RunResult result : new Runner(options.build()).run()) {
            // Others on a shared machine can only add time, and at times they double it.
            double fastest = result.getPrimaryResult().getStatistics().getMin();
            measurements.add(
                    new Measurement(
                            scenario,
                            result.getPrimaryResult().getLabel(),
                            Map.of(Metric.NANOS, fastest)));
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
                        "-Djava.io.tmpdir=" + folder));
        if (!trial.check()) {
            command.addAll(List.of("-Xms" + heap, "-XX:+AlwaysPreTouch"));
        }
        command.addAll(settings.jvmArguments);
        command.addAll(
                List.of(
                        "-cp",
                        System.getProperty("java.class.path"),
                        TrialMain.class.getName(),
                        folder.toString()));
        return command;
    }
}
