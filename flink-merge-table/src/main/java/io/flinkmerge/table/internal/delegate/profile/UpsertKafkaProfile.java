package io.flinkmerge.table.internal.delegate.profile;

/** A Kafka topic that holds the changelog of a table. */
final class UpsertKafkaProfile extends TopicProfile {

    @Override
    public boolean needsKey() {
        return true;
    }
}
