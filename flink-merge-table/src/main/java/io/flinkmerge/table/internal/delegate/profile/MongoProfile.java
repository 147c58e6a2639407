package io.flinkmerge.table.internal.delegate.profile;

import java.util.Map;
import java.util.Optional;

/** MongoDB. */
final class MongoProfile extends ConnectorProfile {

    @Override
    public Optional<String> jars() {
        return Optional.of("flink-sql-connector-mongodb");
    }

    @Override
    public void configurePreload(Map<String, String> options, ProfiledTable target) {
        // The default way to split a collection fails if it has yet to be created.
        options.putIfAbsent("scan.partition.strategy", "sample");
    }

    @Override
    public boolean showsWritesAtCheckpoints() {
        return true;
    }
}
