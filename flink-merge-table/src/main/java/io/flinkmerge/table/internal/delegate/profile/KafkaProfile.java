package io.flinkmerge.table.internal.delegate.profile;

import java.util.Optional;

/** A plain Kafka topic, which gets a record for each change. */
final class KafkaProfile extends ConnectorProfile {

    @Override
    public Optional<String> jars() {
        return Optional.of("flink-sql-connector-kafka");
    }

    /** It has no use for one, and refuses it with most formats. */
    @Override
    public boolean refusesKey() {
        return true;
    }
}
