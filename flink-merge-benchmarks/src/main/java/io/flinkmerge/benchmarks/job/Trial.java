package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;
import io.flinkmerge.benchmarks.workload.Workload;

import java.util.Map;

/**
 * One run of a contender.
 *
 * @param check whether the run keeps its rows and compares them, instead of being timed
 */
public record Trial(
        Scenario scenario, Contender contender, boolean check, int warmUpSeconds, int seconds) {
    Workload workload() {
        return scenario.workload();
    }

    Measurement measured(Map<Metric, Double> values) {
        return new Measurement(scenario.name(), contender.toString(), values);
    }
}
