package io.flinkmerge.benchmarks.report;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** Draws a group of bars for each scenario, on a scale of its own, with the range as a whisker. */
public final class BarChart {
    private static final int WIDTH = 720;
    private static final int BAR_START = 140;
    private static final int LONGEST_BAR = 490;
    private static final int ROW_HEIGHT = 22;

    private final Metric metric;
    private final StringBuilder shapes = new StringBuilder();
    private int y = ROW_HEIGHT;

    private BarChart(Metric metric) {
        this.metric = metric;
    }

    public static String render(List<Measurement> measurements, Metric metric) {
        BarChart chart = new BarChart(metric);
        chart.text(
                12, "start", "normal", metric.heading() + ": median and range. Shorter is better.");
        Line.of(measurements).stream()
                .filter(line -> line.spread(metric).isPresent())
                .collect(
                        Collectors.groupingBy(
                                Line::scenario, LinkedHashMap::new, Collectors.toList()))
                .forEach(chart::group);
        return """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                %s</svg>
                """
                .formatted(WIDTH, chart.y + ROW_HEIGHT, chart.shapes);
    }

    private void group(String scenario, List<Line> lines) {
        y += ROW_HEIGHT * 3 / 2;
        text(12, "start", "bold", scenario);
        double most = lines.stream().mapToDouble(line -> spreadOf(line).most()).max().orElseThrow();
        lines.forEach(line -> bar(line, most > 0 ? LONGEST_BAR / most : 0));
    }

    private void bar(Line line, double scale) {
        y += ROW_HEIGHT;
        Line.Spread spread = spreadOf(line);
        long least = BAR_START + Math.round(spread.least() * scale);
        long most = BAR_START + Math.round(spread.most() * scale);
        String colour = line.contender().startsWith("merge") ? "#1f6feb" : "#afb8c1";
        text(BAR_START - 8, "end", "normal", line.contender());
        shapes.append(
                "<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"16\" fill=\"%s\"/>\n"
                        .formatted(BAR_START, y - 12, Math.round(spread.median() * scale), colour));
        shapes.append("<path d=\"M%d %dH%d\" stroke=\"black\"/>\n".formatted(least, y - 4, most));
        text(most + 6, "start", "normal", metric.format(spread.median()));
    }

    private void text(long x, String anchor, String weight, String content) {
        shapes.append(
                "<text x=\"%d\" y=\"%d\" text-anchor=\"%s\" font-weight=\"%s\">%s</text>\n"
                        .formatted(x, y, anchor, weight, content));
    }

    private Line.Spread spreadOf(Line line) {
        return line.spread(metric).orElseThrow();
    }
}
