package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.job.Scenario;

import java.util.Locale;
import java.util.Map;

/** How Flink is set up, for every contender alike. */
enum Setup {
    /** A distribution's settings, with RocksDB. */
    STOCK,
    /** A distribution's settings, with its default backend. */
    HEAP,
    /** RocksDB as an expert would set it. */
    TUNED;

    /** What the 1,728 MB of a distribution's TaskManager leave as managed memory. */
    private static final String STOCK_MEMORY = "512m";

    private static final String MEMORY = "taskmanager.memory.managed.size";
    private static final String BACKEND = "state.backend.type";

    /** Returns the scenario under this set-up. Its own options win. */
    Scenario applyTo(Scenario scenario) {
        return scenario.withName(nameOf(scenario.name()))
                .withHeap(this == HEAP ? "8g" : scenario.heap())
                .withOptions(options(), Map.of())
                .withOptions(scenario.flinkOptions(), Map.of());
    }

    String nameOf(String scenario) {
        return scenario + ", " + this;
    }

    private Map<String, String> options() {
        return switch (this) {
            case STOCK -> Map.of(MEMORY, STOCK_MEMORY, BACKEND, "rocksdb");
            case HEAP -> Map.of(MEMORY, STOCK_MEMORY, BACKEND, "hashmap");
            case TUNED ->
                    Map.ofEntries(
                            Map.entry(MEMORY, "1g"),
                            Map.entry(BACKEND, "rocksdb"),
                            Map.entry("pipeline.object-reuse", "true"),
                            Map.entry("execution.checkpointing.incremental", "true"),
                            Map.entry("state.backend.rocksdb.use-bloom-filter", "true"),
                            Map.entry(
                                    "state.backend.rocksdb.compression.per.level",
                                    "NO_COMPRESSION"));
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
