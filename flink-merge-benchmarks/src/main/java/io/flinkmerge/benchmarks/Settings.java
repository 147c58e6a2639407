package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.job.Contender;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The command's options. */
final class Settings {
    /** Whether final rows are compared with a plain fold, in short runs of their own. */
    enum Check {
        FIRST,
        ONLY,
        SKIP
    }

    @Option(
            names = "--rounds",
            description = "Timed runs of each contender (default: ${DEFAULT-VALUE}).")
    int rounds = 3;

    @Option(
            names = "--seconds",
            description =
                    "Measured seconds of a streaming job; a microbenchmark takes a third, and a feature a fifteenth (default: ${DEFAULT-VALUE}).")
    int seconds = 15;

    @Option(
            names = "--warm-up",
            description = "Seconds between loading and measuring (default: ${DEFAULT-VALUE}).")
    int warmUp = 10;

    @Option(
            names = {"--scenario", "--workload"},
            split = ",",
            paramLabel = "TEXT",
            description = "Only scenarios whose name holds one of these, such as profile or wide.")
    List<String> scenarios = new ArrayList<>();

    @Option(
            names = "--contender",
            split = ",",
            paramLabel = "NAME",
            description = "Only these of: ${COMPLETION-CANDIDATES}.")
    List<Contender> contenders = new ArrayList<>();

    @Option(
            names = "--setup",
            split = ",",
            paramLabel = "NAME",
            description = "How Flink is set up; any of: ${COMPLETION-CANDIDATES} (default: stock).")
    List<Setup> setups = List.of(Setup.STOCK);

    @Option(
            names = "--check",
            description = "Compare final rows with a plain fold: first (default), only or skip.")
    Check check = Check.FIRST;

    @Option(
            names = "--scale",
            description = "Multiplies keys and rows, for a quick look (default: 1).")
    double scale = 1;

    @Option(
            names = "--heap",
            paramLabel = "SIZE",
            description = "Replaces each scenario's heap size.")
    @Nullable String heap;

    @Option(
            names = "--flink",
            paramLabel = "KEY=VALUE",
            description = "A Flink option for every contender.")
    Map<String, String> flinkOptions = new HashMap<>();

    @Option(
            names = "--merge",
            paramLabel = "KEY=VALUE",
            description = "An option for the merge table.")
    Map<String, String> mergeOptions = new HashMap<>();

    @Option(
            names = "--jvm",
            paramLabel = "ARGUMENT",
            description = "An argument for each run's JVM, such as a profiler.")
    List<String> jvmArguments = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "When a job counts as failed (default: ${DEFAULT-VALUE}).")
    int timeout = 900;

    @Option(
            names = "--output",
            paramLabel = "FOLDER",
            description = "Where tables, charts and raw figures go (default: ${DEFAULT-VALUE}).")
    Path output = Path.of(System.getProperty("benchmark.output", "results"));

    boolean selects(String scenario) {
        return scenarios.isEmpty() || scenarios.stream().anyMatch(scenario::contains);
    }

    boolean selects(Contender contender) {
        return contenders.isEmpty() || contenders.contains(contender);
    }
}
