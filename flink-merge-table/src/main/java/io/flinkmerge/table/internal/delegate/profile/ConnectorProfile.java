package io.flinkmerge.table.internal.delegate.profile;

import org.jspecify.annotations.Nullable;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What is known of one connector. The defaults are what is safe to assume of an unknown one. */
public class ConnectorProfile {

    ConnectorProfile() {}

    /** The profile of the connector with this identifier. */
    public static ConnectorProfile of(String connector) {
        return switch (connector) {
            case "jdbc" -> new JdbcProfile();
            case "kafka" -> new KafkaProfile();
            case "upsert-kafka" -> new UpsertKafkaProfile();
            case "paimon" -> new PaimonProfile();
            case "filesystem" -> new FilesystemProfile();
            default -> new ConnectorProfile();
        };
    }

    /** What to install, for the message that the connector is missing. */
    public Optional<String> jars() {
        return Optional.empty();
    }

    /** Whether its tables must be declared without a primary key. */
    public boolean refusesKey() {
        return false;
    }

    /** Whether its tables must be declared with a primary key. */
    public boolean needsKey() {
        return false;
    }

    /** Whether an upsert leaves the columns that it does not name alone. */
    public boolean keepsUnsentColumns() {
        return false;
    }

    /** Refuses a target that would not keep the rows that it is sent. */
    public void check(ProfiledTable target) {}

    /** Edits the options so that a scan needs bounded memory. */
    public void configureScan(Map<String, String> options) {}

    /** Edits the options so that a scan reads every current row, and then ends. */
    public void configurePreload(Map<String, String> options, ProfiledTable target) {
        configureScan(options);
    }

    /** The simple name of the exception that a scan gets if the table has yet to be created. */
    public @Nullable String missingTableException() {
        return null;
    }

    static void removeAll(Map<String, String> options, String... prefixes) {
        options.keySet().removeIf(option -> Stream.of(prefixes).anyMatch(option::startsWith));
    }
}
