package io.flinkmerge.table.internal.delegate.profile;

import java.util.List;
import java.util.Map;

/** A plain Kafka topic, which gets a record for each change. */
final class KafkaProfile extends TopicProfile {

    /** It has no use for one, and refuses it with most formats. */
    @Override
    public boolean refusesKey() {
        return true;
    }

    /** A key's changes are in one partition only if the records' key is made of key columns. */
    @Override
    public boolean scansInKeyOrder(ProfiledTable target) {
        String fields = target.options().getOrDefault("key.fields", "");
        return target.key().containsAll(List.of(fields.strip().split("\\s*;\\s*")))
                && target.options().getOrDefault("sink.partitioner", "default").equals("default");
    }

    @Override
    public void configurePreload(Map<String, String> options, ProfiledTable target) {
        super.configurePreload(options, target);
        removeAll(options, "scan.startup.");
        options.put("scan.startup.mode", "earliest-offset");
    }
}
