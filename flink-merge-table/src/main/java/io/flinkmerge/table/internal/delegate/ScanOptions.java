package io.flinkmerge.table.internal.delegate;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The options that particular connectors need in order to be read whole and in bounded memory. */
final class ScanOptions {

    private static final String JDBC_FETCH_SIZE = "1000";

    /** Options that make Paimon read something other than the newest snapshot. */
    private static final List<String> PAIMON_STARTING_POINTS =
            List.of(
                    "scan.snapshot-id",
                    "scan.tag-name",
                    "scan.timestamp",
                    "scan.version",
                    "scan.watermark",
                    "scan.creation-time-millis",
                    "scan.file-creation-time-millis",
                    "incremental-",
                    "consumer-id");

    private ScanOptions() {}

    static TableContext forSelect(Connector connector, TableContext context) {
        if (!connector.is(Connector.JDBC)) {
            return context;
        }
        Map<String, String> options = new HashMap<>(context.options());
        options.putIfAbsent("scan.fetch-size", JDBC_FETCH_SIZE);
        if (options.getOrDefault("url", "").startsWith("jdbc:postgresql:")) {
            // Outside a transaction the driver ignores the fetch size and buffers every row.
            options.putIfAbsent("scan.auto-commit", "false");
        }
        return context.withOptions(options);
    }

    /** Overrides whatever the user set for queries that would leave rows out of a preload. */
    static TableContext forPreload(Connector connector, TableContext context) {
        Map<String, String> options = new HashMap<>(forSelect(connector, context).options());
        switch (connector.name()) {
            // A partitioned scan skips the rows outside its bounds.
            case Connector.JDBC -> removeAll(options, List.of("scan.partition."));
            case Connector.UPSERT_KAFKA -> {
                // The interceptors are the producer's, and a consumer refuses them.
                removeAll(options, List.of("scan.bounded.", "properties.interceptor.classes"));
                options.put("scan.bounded.mode", "latest-offset");
                options.put("properties.isolation.level", "read_committed");
            }
            case Connector.PAIMON -> {
                removeAll(options, PAIMON_STARTING_POINTS);
                options.put("scan.mode", "latest-full");
                PaimonTable.optionsForUncompactedRows(connector, context)
                        .forEach(options::putIfAbsent);
            }
            default -> {}
        }
        // Connectors that can follow a table, as Paimon does, stop at its end in batch mode.
        return context.withOptions(options).inBatchMode();
    }

    private static void removeAll(Map<String, String> options, List<String> prefixes) {
        options.keySet().removeIf(option -> prefixes.stream().anyMatch(option::startsWith));
    }
}
