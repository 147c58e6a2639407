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
        options.putIfAbsent("scan.partition.strategy", "single");
    }

    @Override
    public boolean showsWritesAtCheckpoints() {
        return true;
    }

    @Override
    public void reviewReads(ProfiledTable target, Review review) {
        // No option that is left can hide a row.
    }
}
