package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Workload;

import java.util.Map;
import java.util.TreeMap;

/**
 * A job and its settings, which are the same for every contender.
 *
 * @param events how many events or source rows follow the first row of each key
 * @param heap the JVM's heap, as {@code -Xmx} takes it
 */
public record Scenario(
        String name,
        Procedure procedure,
        Workload workload,
        long events,
        Backend backend,
        String heap,
        Output output,
        Map<String, String> flinkOptions,
        Map<String, String> mergeOptions) {

    /** What is done and timed. */
    public enum Procedure {
        THROUGHPUT,
        PRELOAD,
        MERGE_INTO,
        SOAK
    }

    /** What the sink does with a row, beyond counting it. */
    public enum Output {
        NOTHING,
        SERIALIZE
    }

    public static Scenario of(
            String name, Procedure procedure, Workload workload, long events, Backend backend) {
        return new Scenario(
                name,
                procedure,
                workload,
                events,
                backend,
                backend.heap,
                Output.NOTHING,
                Map.of(),
                Map.of());
    }

    public Scenario withSize(int keys, long events) {
        return new Scenario(
                name,
                procedure,
                workload.withKeys(keys),
                events,
                backend,
                heap,
                output,
                flinkOptions,
                mergeOptions);
    }

    public Scenario withHeap(String heap) {
        return new Scenario(
                name,
                procedure,
                workload,
                events,
                backend,
                heap,
                output,
                flinkOptions,
                mergeOptions);
    }

    public Scenario withOutput(Output output) {
        return new Scenario(
                name,
                procedure,
                workload,
                events,
                backend,
                heap,
                output,
                flinkOptions,
                mergeOptions);
    }

    public Scenario withOptions(Map<String, String> flink, Map<String, String> merge) {
        return new Scenario(
                name,
                procedure,
                workload,
                events,
                backend,
                heap,
                output,
                union(flinkOptions, flink),
                union(mergeOptions, merge));
    }

    private static Map<String, String> union(
            Map<String, String> base, Map<String, String> overrides) {
        Map<String, String> union = new TreeMap<>(base);
        union.putAll(overrides);
        return union;
    }
}
