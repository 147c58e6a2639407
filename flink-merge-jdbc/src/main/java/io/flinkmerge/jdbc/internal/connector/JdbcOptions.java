package io.flinkmerge.jdbc.internal.connector;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.table.connector.source.lookup.LookupOptions;
import org.apache.flink.table.factories.FactoryUtil;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The options, which have the names that Flink's {@code jdbc} connector gives them. */
final class JdbcOptions {

    /** The values of {@link #DELIVERY_GUARANTEE}, spelled as in Flink's other sinks. */
    enum Guarantee {
        EXACTLY_ONCE,
        AT_LEAST_ONCE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    static final ConfigOption<String> URL =
            text("url", "The JDBC URL of PostgreSQL, MySQL or MariaDB.");
    static final ConfigOption<String> TABLE_NAME =
            text("table-name", "The table, named as in the database's SQL.");
    static final ConfigOption<String> USERNAME = text("username", "The database's user.");
    static final ConfigOption<String> PASSWORD = text("password", "That user's password.");
    static final ConfigOption<String> DRIVER =
            text("driver", "The driver's class, if not the one that takes the URL.");

    static final ConfigOption<Duration> TIMEOUT =
            ConfigOptions.key("connection.max-retry-timeout")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(60))
                    .withDescription(
                            "How long a statement or a stalled transaction lasts before the server ends it.");

    static final ConfigOption<Integer> MAX_ROWS =
            ConfigOptions.key("sink.buffer-flush.max-rows")
                    .intType()
                    .defaultValue(4000)
                    .withDescription(
                            "How many rows one transaction writes at most; 0 for no such limit.");

    static final ConfigOption<Duration> INTERVAL =
            ConfigOptions.key("sink.buffer-flush.interval")
                    .durationType()
                    .defaultValue(Duration.ofSeconds(1))
                    .withDescription(
                            "How long a change waits for its batch to fill; 0 for no such limit.");

    static final ConfigOption<Integer> MAX_RETRIES =
            ConfigOptions.key("sink.max-retries")
                    .intType()
                    .defaultValue(10)
                    .withDescription(
                            "How often a batch is tried again after a lost connection or a deadlock.");

    static final ConfigOption<Guarantee> DELIVERY_GUARANTEE =
            ConfigOptions.key("sink.delivery-guarantee")
                    .enumType(Guarantee.class)
                    .defaultValue(Guarantee.EXACTLY_ONCE)
                    .withDescription(
                            "Whether a streaming merge writes after each checkpoint, or at once.");

    static final ConfigOption<Boolean> ALL_OR_NOTHING =
            ConfigOptions.key("sink.all-or-nothing")
                    .booleanType()
                    .noDefaultValue()
                    .withDescription(
                            "Whether a batch job writes in one transaction. It does unless this is false.");

    static final ConfigOption<Integer> FETCH_SIZE =
            ConfigOptions.key("scan.fetch-size")
                    .intType()
                    .defaultValue(1000)
                    .withDescription("How many rows a scan fetches at a time.");

    static final ConfigOption<Integer> RANGES =
            ConfigOptions.key("scan.partition.num")
                    .intType()
                    .noDefaultValue()
                    .withDescription(
                            "How many key ranges a scan aims at; by default 4 for each subtask.");

    static final Set<ConfigOption<?>> REQUIRED = Set.of(URL, TABLE_NAME);

    static final Set<ConfigOption<?>> OPTIONAL =
            Set.of(
                    USERNAME,
                    PASSWORD,
                    DRIVER,
                    TIMEOUT,
                    MAX_ROWS,
                    INTERVAL,
                    MAX_RETRIES,
                    DELIVERY_GUARANTEE,
                    ALL_OR_NOTHING,
                    FactoryUtil.SINK_PARALLELISM,
                    FETCH_SIZE,
                    RANGES,
                    LookupOptions.MAX_RETRIES,
                    LookupOptions.CACHE_TYPE,
                    LookupOptions.PARTIAL_CACHE_MAX_ROWS,
                    LookupOptions.PARTIAL_CACHE_EXPIRE_AFTER_WRITE,
                    LookupOptions.PARTIAL_CACHE_EXPIRE_AFTER_ACCESS,
                    LookupOptions.PARTIAL_CACHE_CACHE_MISSING_KEY);

    /**
     * Options of the {@code jdbc} connector that are taken, so that a table can switch, and unused.
     */
    static final List<ConfigOption<String>> UNUSED =
            Stream.of(
                            "compatible-mode",
                            "filter.handling.policy",
                            "scan.auto-commit",
                            "scan.partition.column",
                            "scan.partition.lower-bound",
                            "scan.partition.upper-bound",
                            "lookup.cache.max-rows",
                            "lookup.cache.ttl",
                            "lookup.cache.caching-missing-key")
                    .map(key -> text(key, "Has no effect."))
                    .toList();

    private JdbcOptions() {}

    private static ConfigOption<String> text(String key, String description) {
        return ConfigOptions.key(key).stringType().noDefaultValue().withDescription(description);
    }
}
