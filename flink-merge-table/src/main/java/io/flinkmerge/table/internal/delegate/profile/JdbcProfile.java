package io.flinkmerge.table.internal.delegate.profile;

import java.util.Map;
import java.util.Optional;

/** Flink's JDBC connector. */
final class JdbcProfile extends ConnectorProfile {

    @Override
    public Optional<String> jars() {
        return Optional.of("flink-connector-jdbc-core, with the database's dialect and driver");
    }

    @Override
    public boolean keepsUnsentColumns() {
        return true;
    }

    @Override
    public void configureScan(Map<String, String> options) {
        options.putIfAbsent("scan.fetch-size", "1000");
        if (options.getOrDefault("url", "").startsWith("jdbc:postgresql:")) {
            // Outside a transaction the driver ignores the fetch size and buffers every row.
            options.putIfAbsent("scan.auto-commit", "false");
        }
    }

    @Override
    public void configurePreload(Map<String, String> options, ProfiledTable target) {
        configureScan(options);
        // A partitioned scan skips the rows outside its bounds.
        removeAll(options, "scan.partition.");
    }
}
