package io.flinkmerge.table.internal.delegate.profile;

import java.util.Map;
import java.util.Optional;

/** What Kafka's two connectors have in common. */
abstract class TopicProfile extends ConnectorProfile {

    @Override
    public Optional<String> jars() {
        return Optional.of("flink-sql-connector-kafka");
    }

    @Override
    public void configurePreload(Map<String, String> options, ProfiledTable target) {
        // The interceptors are the producer's, and a consumer refuses them.
        removeAll(options, "scan.bounded.", "properties.interceptor.classes");
        options.put("scan.bounded.mode", "latest-offset");
        options.put("properties.isolation.level", "read_committed");
    }

    /** By its simple name, because Kafka's SQL jar relocates the client. */
    @Override
    public String missingTableException() {
        return "UnknownTopicOrPartitionException";
    }
}
