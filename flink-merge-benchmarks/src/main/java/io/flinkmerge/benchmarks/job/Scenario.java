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
        Feature feature,
        String heap,
        Map<String, String> flinkOptions,
        Map<String, String> mergeOptions) {

    /** What is done and timed. */
    public enum Procedure {
        THROUGHPUT,
        /** As {@code THROUGHPUT}, for a moment, in a JVM that others have warmed up. */
        BRIEF,
        /** As {@code THROUGHPUT}, from one topic to another. */
        KAFKA,
        PRELOAD,
        MERGE_INTO,
        SOAK
    }

    public static Scenario of(String name, Procedure procedure, Workload workload, long events) {
        return new Scenario(
                name, procedure, workload, events, Feature.PLAIN, "3g", Map.of(), Map.of());
    }

    public Scenario withName(String name) {
        return new Scenario(
                name, procedure, workload, events, feature, heap, flinkOptions, mergeOptions);
    }

    public Scenario withSize(int keys, long events) {
        Workload sized = workload.withKeys(keys);
        return new Scenario(
                name, procedure, sized, events, feature, heap, flinkOptions, mergeOptions);
    }

    public Scenario withFeature(Feature feature) {
        return new Scenario(
                name, procedure, workload, events, feature, heap, flinkOptions, mergeOptions);
    }

    public Scenario withHeap(String heap) {
        return new Scenario(
                name, procedure, workload, events, feature, heap, flinkOptions, mergeOptions);
    }

    public Scenario withOptions(Map<String, String> flink, Map<String, String> merge) {
        return new Scenario(
                name,
                procedure,
                workload,
                events,
                feature,
                heap,
                union(flinkOptions, flink),
                union(mergeOptions, merge));
    }

    static Map<String, String> union(Map<String, String> base, Map<String, String> overrides) {
        Map<String, String> union = new TreeMap<>(base);
        union.putAll(overrides);
        return union;
    }
}
