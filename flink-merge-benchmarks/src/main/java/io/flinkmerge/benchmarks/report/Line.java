package io.flinkmerge.benchmarks.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** All runs of a contender in a scenario. */
record Line(String scenario, String contender, List<Measurement> runs) {
    /** The median and extremes of one metric. */
    record Spread(double median, double least, double most, int runs) {}

    /** Groups measurements, keeping scenarios together and otherwise in the order they came. */
    static List<Line> of(List<Measurement> measurements) {
        Map<String, Map<String, Line>> scenarios = new LinkedHashMap<>();
        for (Measurement run : measurements) {
            scenarios
                    .computeIfAbsent(run.scenario(), scenario -> new LinkedHashMap<>())
                    .computeIfAbsent(
                            run.contender(),
                            contender -> new Line(run.scenario(), contender, new ArrayList<>()))
                    .runs()
                    .add(run);
        }
        return scenarios.values().stream().flatMap(lines -> lines.values().stream()).toList();
    }

    Optional<Spread> spread(Metric metric) {
        double[] sorted =
                runs.stream()
                        .map(run -> run.values().get(metric))
                        .filter(Objects::nonNull)
                        .mapToDouble(Double::doubleValue)
                        .sorted()
                        .toArray();
        int count = sorted.length;
        if (count == 0) {
            return Optional.empty();
        }
        double median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
        return Optional.of(new Spread(median, sorted[0], sorted[count - 1], count));
    }
}
