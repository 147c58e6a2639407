package io.flinkmerge.table.internal.delegate.profile;

import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.DynamicTableSource;

import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;

/** What a Paimon table's own settings, given or stored with it, mean for a merge. */
final class PaimonProfile extends ConnectorProfile {

    private static final String OPTION = "merge-engine";
    private static final String DEDUPLICATE = "deduplicate";
    private static final String POSTPONED_BUCKET = "-2";

    @Override
    public Optional<String> jars() {
        return Optional.of("paimon-flink, with Hadoop's client");
    }

    /** Refuses a table that would merge whole rows a second time. */
    @Override
    public void check(ProfiledTable target) {
        // The given options come first, since opening the table may create it with them.
        require(target.options(), "Option '" + target.prefix() + OPTION + "'");
        require(storedOptions(target), "The stored Paimon table's '" + OPTION + "'");
    }

    @Override
    public void configurePreload(Map<String, String> options, ProfiledTable target) {
        removeAll(
                options,
                "scan.snapshot-id",
                "scan.tag-name",
                "scan.timestamp",
                "scan.version",
                "scan.watermark",
                "scan.creation-time-millis",
                "scan.file-creation-time-millis",
                "incremental-",
                "consumer-id");
        options.put("scan.mode", "latest-full");
        Map<?, ?> stored = storedOptions(target);
        if (POSTPONED_BUCKET.equals(stored.get("bucket"))) {
            throw new ValidationException(
                    "The Paimon table's 'bucket' is '-2', and postponed buckets do not keep the writes"
                            + " of successive jobs in order, so its rows cannot be preloaded. Use fixed or"
                            + " dynamic buckets, or set 'merge.preload' to 'never'.");
        }
        if (Boolean.parseBoolean(String.valueOf(stored.get("deletion-vectors.enabled")))) {
            options.putIfAbsent("deletion-vectors.merge-on-read", "true");
        }
    }

    private static void require(Map<?, ?> options, String subject) {
        Object engine = options.get(OPTION);
        if (engine != null && !DEDUPLICATE.equalsIgnoreCase(engine.toString().trim())) {
            throw new ValidationException(
                    String.format(
                            "%s is '%s', which would merge rows that are already merged. Write to"
                                    + " a Paimon table with the '%s' engine.",
                            subject, engine, DEDUPLICATE));
        }
    }

    /** Goes by reflection, because Paimon's jar is optional. */
    private static Map<?, ?> storedOptions(ProfiledTable target) {
        DynamicTableSource source = target.createSource();
        try {
            Method getTable = source.getClass().getMethod("getTable");
            return (Map<?, ?>)
                    getTable.getReturnType().getMethod("options").invoke(getTable.invoke(source));
        } catch (ReflectiveOperationException e) {
            throw new TableException(
                    "Cannot read the table's options with this version of Paimon.", e);
        }
    }
}
