package io.flinkmerge.launcher;

import org.apache.flink.api.common.JobID;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.metrics.MetricConfig;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.reporter.MetricReporter;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/** Reads the counters of the merge operators in this process, during a job and after its end. */
final class MergeMetrics implements MetricReporter {
    private static final String GROUP = "merge";

    /** A restarted subtask registers its metrics again, and so replaces those of its last try. */
    private final Map<Key, LongSupplier> values = new ConcurrentHashMap<>();

    @Override
    public void open(MetricConfig config) {}

    @Override
    public void close() {}

    @Override
    public void notifyOfAddedMetric(Metric metric, String name, MetricGroup group) {
        Key key = Key.of(name, group);
        if (key == null) {
            return;
        }
        if (metric instanceof Counter counter) {
            values.put(key, counter::getCount);
        } else if (metric instanceof Gauge<?> gauge && name.equals(Tally.WAITING)) {
            values.put(key, () -> ((Number) gauge.getValue()).longValue());
        }
    }

    /** Keeps the last value, and lets go of the operator behind it. */
    @Override
    public void notifyOfRemovedMetric(Metric metric, String name, MetricGroup group) {
        Key key = Key.of(name, group);
        if (key != null) {
            values.computeIfPresent(key, (unused, value) -> frozen(value.getAsLong()));
        }
    }

    private static LongSupplier frozen(long value) {
        return () -> value;
    }

    /** One tally for each merge operator of the job, summed over its subtasks. */
    List<Tally> of(JobID job) {
        Map<String, Tally> tallies = new TreeMap<>();
        String jobId = job.toString();
        values.forEach(
                (key, value) -> {
                    if (key.job().equals(jobId)) {
                        Tally tally = tallies.computeIfAbsent(key.operator(), Tally::new);
                        if (key.reason() == null) {
                            tally.add(key.name(), value.getAsLong());
                        } else {
                            tally.addReason(key.reason(), value.getAsLong());
                        }
                    }
                });
        return tallies.values().stream().filter(Tally::isOfMerge).toList();
    }

    private record Key(
            String job,
            String operatorId,
            String operator,
            String subtask,
            String name,
            @Nullable String reason) {

        /** Returns null for a metric that is not a merge operator's. */
        static @Nullable Key of(String name, MetricGroup group) {
            Map<String, String> variables = group.getAllVariables();
            String reason = variables.get("<reason>");
            String[] scope = group.getScopeComponents();
            // A reason adds its key and its value to the scope.
            int own = scope.length - (reason == null ? 1 : 3);
            if (own < 0 || !scope[own].equals(GROUP) || !variables.containsKey("<operator_id>")) {
                return null;
            }
            return new Key(
                    variables.getOrDefault("<job_id>", ""),
                    variables.getOrDefault("<operator_id>", ""),
                    variables.getOrDefault("<operator_name>", ""),
                    variables.getOrDefault("<subtask_index>", ""),
                    name,
                    reason);
        }
    }
}
