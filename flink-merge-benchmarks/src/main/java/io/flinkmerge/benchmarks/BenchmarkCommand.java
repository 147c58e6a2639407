package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.job.Trial;
import io.flinkmerge.benchmarks.report.BarChart;
import io.flinkmerge.benchmarks.report.MarkdownTable;
import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.openjdk.jmh.annotations.Param;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Runs suites and reports them. It exits with 1 if a run failed or gave a wrong row. */
@Command(
        name = "bin/benchmark",
        description = "Measures flink-merge beside other ways to do its job.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class BenchmarkCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "SUITE",
            description = "Any of: ${COMPLETION-CANDIDATES} (default: all).")
    List<Suite> suites = new ArrayList<>();

    @Mixin Settings settings = new Settings();

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this text.")
    boolean help;

    private final List<String> failures = new ArrayList<>();

    public static void main(String[] args) {
        System.exit(
                new CommandLine(new BenchmarkCommand())
                        .setCaseInsensitiveEnumValuesAllowed(true)
                        .execute(args));
    }

    @Override
    public Integer call() throws Exception {
        Files.createDirectories(settings.output);
        boolean measured = false;
        for (Suite suite : suites.isEmpty() ? List.of(Suite.values()) : suites) {
            List<Measurement> measurements = new ArrayList<>();
            runMicrobenchmarks(suite, measurements);
            runLauncher(suite, measurements);
            runTrials(suite, measurements);
            if (!measurements.isEmpty()) {
                System.out.println(save(suite, measurements));
                measured = true;
            }
        }
        if (!measured && failures.isEmpty()) {
            System.err.println(
                    "The options select nothing to run. See --help and docs/benchmarks.md.");
            return CommandLine.ExitCode.USAGE;
        }
        failures.forEach(failure -> System.err.println("FAILED: " + failure));
        System.err.println("Tables, charts and raw figures are in " + settings.output);
        return failures.isEmpty() ? CommandLine.ExitCode.OK : CommandLine.ExitCode.SOFTWARE;
    }

    private void runMicrobenchmarks(Suite suite, List<Measurement> measurements) throws Exception {
        if (suite.microbenchmark().isEmpty() || settings.check == Settings.Check.ONLY) {
            return;
        }
        Class<?> type = suite.microbenchmark().get();
        for (int round = 0; round < settings.rounds; round++) {
            for (String scenario : type.getField("scenario").getAnnotation(Param.class).value()) {
                if (settings.selects(scenario)) {
                    add(suite, new Forks(settings).run(type, scenario), measurements);
                }
            }
        }
    }

    private void runLauncher(Suite suite, List<Measurement> measurements) throws Exception {
        if (suite != Suite.LAUNCHER || settings.check == Settings.Check.ONLY) {
            return;
        }
        LauncherRuns launcher = LauncherRuns.built(settings);
        for (int round = 0; round < settings.rounds; round++) {
            if (settings.selects(LauncherRuns.FIRST_ROW)) {
                add(suite, launcher.timeFirstRow(round), measurements);
            }
            for (Match match : Suite.files(settings.scale)) {
                if (settings.selects(match.scenario().name())) {
                    add(suite, launcher.timeFile(match, round), measurements);
                }
            }
        }
    }

    private void runTrials(Suite suite, List<Measurement> measurements)
            throws IOException, InterruptedException {
        List<List<Trial>> jvms = Plan.byJvm(Plan.trials(suite, settings));
        for (int i = 0; i < jvms.size(); i++) {
            List<Trial> trials = jvms.get(i);
            String name =
                    trials.size() == 1 ? trials.get(0).name() : trials.size() + " runs of " + suite;
            System.err.printf(
                    "[%s %d/%d] %s %s%n",
                    suite, i + 1, jvms.size(), trials.get(0).check() ? "Checking" : "Timing", name);
            Forks.Outcome outcome = new Forks(settings).run(trials);
            add(suite, outcome.measurements(), measurements);
            if (outcome.failure() != null) {
                System.err.println(outcome.failure());
                failures.add(name);
            }
        }
    }

    private void add(Suite suite, List<Measurement> results, List<Measurement> measurements)
            throws IOException {
        for (Measurement result : results) {
            System.err.println("  " + result.summary());
            if (result.values().getOrDefault(Metric.WRONG_KEYS, 0.0) > 0) {
                failures.add(result.summary());
            }
        }
        measurements.addAll(results);
        // Saving as it goes lets an interrupted suite keep what it has measured.
        save(suite, measurements);
    }

    /** Writes a suite's files, and returns the Markdown. */
    private String save(Suite suite, List<Measurement> measurements) throws IOException {
        Map<String, String> baselines = new HashMap<>();
        for (Match match : Plan.matches(suite, settings)) {
            if (match.baseline() != null) {
                baselines.put(match.scenario().name(), match.baseline());
            }
        }
        String markdown =
                "## %s\n\n%s\n\n%s"
                        .formatted(
                                suite,
                                conditions(),
                                MarkdownTable.render(
                                        measurements,
                                        suite.metric,
                                        suite.reference().toString(),
                                        baselines));
        Files.writeString(settings.output.resolve(suite + ".md"), markdown);
        Files.writeString(
                settings.output.resolve(suite + ".svg"),
                BarChart.render(measurements, suite.metric));
        new ObjectMapper()
                .writerWithDefaultPrettyPrinter()
                .writeValue(settings.output.resolve(suite + ".json").toFile(), measurements);
        return markdown;
    }

    private String conditions() {
        return "Java %s on %d processors (%s); --warm-up %d --seconds %d --scale %s"
                .formatted(
                        Runtime.version(),
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("os.arch"),
                        settings.warmUp,
                        settings.seconds,
                        settings.scale);
    }
}
