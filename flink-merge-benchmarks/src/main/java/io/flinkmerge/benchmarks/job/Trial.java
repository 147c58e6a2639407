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
        Scenario scenario,
        Contender contender,
        boolean check,
        double warmUpSeconds,
        double seconds) {
    public String name() {
        return scenario.name() + ", " + contender;
    }

    /** Whether this trial can take over the JVM and the cluster of an earlier one. */
    public boolean canFollow(Trial earlier) {
        return sharesJvm()
                && earlier.sharesJvm()
                && check == earlier.check
                && scenario.heap().equals(earlier.scenario.heap())
                && scenario.flinkOptions().equals(earlier.scenario.flinkOptions());
    }

    boolean brief() {
        return scenario.procedure() == Scenario.Procedure.BRIEF;
    }

    Workload workload() {
        return scenario.workload();
    }

    Measurement measured(Map<Metric, Double> values) {
        return new Measurement(scenario.name(), contender.toString(), values);
    }

    /** Servers run until their JVM ends. */
    private boolean sharesJvm() {
        return (check || brief())
                && contender != Contender.FLUSS
                && scenario.procedure() != Scenario.Procedure.KAFKA;
    }
}
