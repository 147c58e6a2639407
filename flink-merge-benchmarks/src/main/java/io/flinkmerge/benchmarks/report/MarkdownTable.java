package io.flinkmerge.benchmarks.report;

import org.jspecify.annotations.Nullable;

import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shows the median of each metric, and for the main one also its range and its ratios. */
public final class MarkdownTable {
    private final List<Line> lines;
    private final Metric main;
    private final Map<String, List<String>> columns = new LinkedHashMap<>();

    private MarkdownTable(List<Line> lines, Metric main) {
        this.lines = lines;
        this.main = main;
    }

    /**
     * Renders the measurements.
     *
     * @param reference the contender that the others are divided by; where a scenario lacks it, its
     *     baseline's
     * @param baselines for a scenario that grows another one, the name of that one
     */
    public static String render(
            List<Measurement> measurements,
            Metric main,
            String reference,
            Map<String, String> baselines) {
        MarkdownTable table = new MarkdownTable(Line.of(measurements), main);
        table.addColumn("Scenario", line -> Optional.of(line.scenario()));
        table.addColumn("Contender", line -> Optional.of(line.contender()));
        table.addMedians(main);
        table.addColumn("Range (runs)", line -> line.spread(main).map(table::range));
        table.addColumn(
                "Ratio to " + reference,
                line ->
                        table.ratio(line, line.scenario(), reference)
                                .or(
                                        () ->
                                                table.ratio(
                                                        line,
                                                        baselines.get(line.scenario()),
                                                        reference)));
        table.addColumn(
                "Growth",
                line -> table.ratio(line, baselines.get(line.scenario()), line.contender()));
        EnumSet.complementOf(EnumSet.of(main)).forEach(table::addMedians);
        return table.text();
    }

    private void addMedians(Metric metric) {
        addColumn(
                metric.heading(),
                line -> line.spread(metric).map(spread -> metric.format(spread.median())));
    }

    private void addColumn(String heading, Function<Line, Optional<String>> cell) {
        List<String> cells = lines.stream().map(line -> cell.apply(line).orElse("")).toList();
        if (!cells.stream().allMatch(String::isEmpty)) {
            columns.put(heading, cells);
        }
    }

    private String range(Line.Spread spread) {
        return main.format(spread.least())
                + " to "
                + main.format(spread.most())
                + " ("
                + spread.runs()
                + ")";
    }

    private Optional<String> ratio(Line line, @Nullable String scenario, String contender) {
        return lines.stream()
                .filter(
                        other ->
                                other.scenario().equals(scenario)
                                        && other.contender().equals(contender))
                .findFirst()
                .flatMap(other -> other.spread(main))
                .filter(other -> other.median() > 0)
                .flatMap(other -> line.spread(main).map(own -> own.median() / other.median()))
                .map(ratio -> String.format(Locale.ROOT, "%.2f", ratio));
    }

    private String text() {
        StringBuilder text = new StringBuilder(row(columns.keySet().stream()));
        text.append(row(IntStream.range(0, columns.size()).mapToObj(i -> i < 2 ? "---" : "--:")));
        for (int i = 0; i < lines.size(); i++) {
            int line = i;
            text.append(row(columns.values().stream().map(cells -> cells.get(line))));
        }
        return text.toString();
    }

    private static String row(Stream<String> cells) {
        return cells.collect(Collectors.joining(" | ", "| ", " |\n"));
    }
}
