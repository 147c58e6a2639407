package io.flinkmerge.benchmarks.report;

import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Collectors;

/** What one run of a contender measured in a scenario. */
public record Measurement(String scenario, String contender, Map<Metric, Double> values) {
    public Measurement {
        values = new EnumMap<>(values);
    }

    public String summary() {
        return values.entrySet().stream()
                .map(
                        value ->
                                value.getKey().heading()
                                        + " "
                                        + value.getKey().format(value.getValue()))
                .collect(Collectors.joining("; ", scenario + ", " + contender + ": ", ""));
    }
}
