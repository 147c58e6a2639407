package io.flinkmerge.table;

import io.flinkmerge.internal.spec.Settings;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.factories.FactoryUtil;

import java.time.Duration;

/**
 * The options of the {@code merge} connector. Names of strategies and modes ignore letter case and
 * surrounding blanks, and lists take commas or semicolons.
 */
@PublicEvolving
public final class MergeOptions {

    /** The value of the {@code connector} option. */
    public static final String IDENTIFIER = "merge";

    /** Followed by a column's name, sets its strategy. */
    public static final String COLUMNS_PREFIX = Settings.COLUMN_STRATEGY;

    /** Followed by a column's name, sets what replaces NULL on output. */
    public static final String DEFAULT_VALUES_PREFIX = Settings.DEFAULT_VALUE;

    /**
     * Followed by a name and {@code .columns}, {@code .comparison-columns} or {@code .on-delete},
     * sets a family.
     */
    public static final String FAMILIES_PREFIX = Settings.FAMILIES;

    /**
     * Starts the options of the connector that receives the rows.
     *
     * <p>Beside {@code target.table}, they act as hints on that table. A SELECT from the merge
     * table has the connector's lookup joins and push-downs, and reads columns of events only as
     * NULL. It reports no statistics if there are such columns, or in a batch query over Paimon.
     *
     * <p>For Paimon, planning refuses a {@code merge-engine} other than {@code deduplicate}, a
     * {@code rowkind.field}, and {@code ignore-delete} if the job can delete. It refuses a {@code
     * sequence.field} unless its fields only grow: the first comparison columns, a family's, MAX
     * columns without a delete column, or those that a MERGE leaves alone. If rows are read back,
     * it refuses postponed buckets and the options that hide rows or make lookups lag. Each subtask
     * looks up one key at a time in a local copy, which under dynamic buckets or a {@code
     * sequence.field} is of the whole table. With {@code changelog-producer} = {@code input},
     * Paimon gets retractions.
     *
     * <p>For Iceberg, the merge turns on {@code upsert-enabled} if the partitions derive from the
     * key. Otherwise it retracts each old row, so under {@code merge.on-miss} = {@code new-row} a
     * row that state lacks stays beside its successor.
     *
     * <p>Flink's {@code jdbc} connector needs {@code flink-connector-jdbc-core}, the dialect's jar,
     * the driver, {@code openlineage-java} and {@code openlineage-sql-java}, and for {@code jsonb}
     * a URL with {@code stringtype=unspecified}.
     */
    public static final String TARGET_PREFIX = "target.";

    /** Starts the options of the connector whose events a {@code SELECT} merges. */
    public static final String SOURCE_PREFIX = "source.";

    /** Starts the options of the connector that receives the rejects. */
    public static final String REJECTS_PREFIX = "rejects.";

    public static final ConfigOption<String> DEFAULT_STRATEGY =
            text(
                    Settings.DEFAULT_STRATEGY,
                    "The strategy of columns in no family. It must fit each that has none of its own.");

    public static final ConfigOption<String> ON_ERROR =
            text(
                    Settings.ON_ERROR,
                    "What a failed strategy or invalid JSON does: reject, keep-incoming or fail. Stating one of the first two lets the job go on without a table of rejects.");

    public static final ConfigOption<String> JSON_MODE =
            text(
                    Settings.JSON_MODE,
                    "How MERGE_JSON merges: append, override, merge-patch, json-patch or mongodb.");

    public static final ConfigOption<String> SUPPLIED_COLUMN =
            text(
                    Settings.SUPPLIED_COLUMN,
                    "An ARRAY<STRING> column that names what each event supplies.");

    public static final ConfigOption<String> NULLS =
            text(
                    Settings.NULLS,
                    "What a supplied NULL does: keep the stored value, or clear it under every strategy.");

    public static final ConfigOption<String> ERROR_COLUMN =
            text(
                    Settings.ERROR_COLUMN,
                    "A STRING column whose text, where it is not NULL, rejects its event as MALFORMED.");

    public static final ConfigOption<String> PRIMARY_KEY =
            text(
                    "merge.primary-key",
                    "The key columns, in place of a PRIMARY KEY clause. An event with a NULL in one is rejected instead of failing the job.");

    public static final ConfigOption<Duration> MAX_LATENESS =
            duration(
                    Settings.MAX_LATENESS,
                    "Under version ordering, how late an event may be. Older ones are rejected, so that old versions can be forgotten.");

    public static final ConfigOption<String> UPDATE_COLUMNS =
            text(
                    Settings.UPDATE_COLUMNS,
                    "The only columns in which an existing row changes. A new key takes all.");

    public static final ConfigOption<Boolean> COALESCED =
            flag(Settings.COALESCED, "Rejects an event that supplies only part of a family.");

    public static final ConfigOption<String> COMPARISON_COLUMNS =
            text(Settings.COMPARISON_COLUMNS, "The columns that hold an event's version.");

    public static final ConfigOption<String> COMPARISON_MODE =
            text(
                    Settings.COMPARISON_MODE,
                    "How several comparison columns compare: tuple or independent.");

    public static final ConfigOption<String> ORDERING =
            text(
                    Settings.ORDERING,
                    "The order in which events apply: arrival, watermark or version.");

    public static final ConfigOption<String> BATCH_DUPLICATES =
            text(
                    Settings.BATCH_DUPLICATES,
                    "In batch mode, merge all of a key's events or keep-last.");

    public static final ConfigOption<String> DELETE_COLUMN =
            text(Settings.DELETE_COLUMN, "A BOOLEAN column that makes its event a delete.");

    public static final ConfigOption<String> ON_DELETE =
            text(Settings.ON_DELETE, "What a delete does: delete-row, clear-families or ignore.");

    public static final ConfigOption<Duration> STATE_TTL =
            duration(Settings.STATE_TTL, "Forgets a row this long after its last accepted event.");

    public static final ConfigOption<Duration> EXPIRE_AFTER =
            duration(Settings.EXPIRE_AFTER, "Deletes a row this long after its last event.");

    public static final ConfigOption<String> EXPIRE_WHEN =
            text(Settings.EXPIRE_WHEN, "A condition on the row, which it must meet to expire.");

    public static final ConfigOption<Boolean> TYPE_DEFAULTS =
            flag(
                    Settings.TYPE_DEFAULTS,
                    "Replaces NULL on output with 0, false, empty or the epoch.");

    public static final ConfigOption<Duration> FLUSH_INTERVAL =
            duration(Settings.FLUSH_INTERVAL, "Emits only a key's newest row, once per interval.");

    public static final ConfigOption<String> WRITE_COLUMNS =
            text(
                    Settings.WRITE_COLUMNS,
                    "The columns, beside the key, that a JDBC target is sent.");

    /**
     * Whether a new job scans the target. Events wait for the scan, and output for the first
     * checkpoint after it. Scanned rows are not written back, and never replace restored state. An
     * unfinished scan starts again after a failure, also on a changed target.
     *
     * <p>So that no row is missed or buffered, the scan overrides some of the target's options. For
     * {@code jdbc} it ignores {@code scan.partition.*}, and fetches 1,000 rows at a time through
     * one cursor. For Kafka it reads all committed records, so an open transaction holds it up, and
     * a missing topic is empty. For Paimon and Iceberg it reads all of the newest snapshot,
     * whatever the session's read options are. For MongoDB it defaults to the partition strategy
     * {@code sample}, and for Doris it ignores {@code doris.filter.query} and {@code
     * doris.read.field}.
     */
    public static final ConfigOption<String> PRELOAD =
            text(
                    "merge.preload",
                    "Whether a new job starts from the target's rows: auto, always or never.");

    public static final ConfigOption<String> WHEN =
            text(
                    Settings.WHEN,
                    "WHEN ... THEN ... clauses, with s for the event and t for the row.");

    public static final ConfigOption<String> EVENT_COLUMNS =
            text(
                    Settings.EVENT_COLUMNS,
                    "Columns that clauses can read and rejects carry, but that are neither stored nor written.");

    public static final ConfigOption<MemorySize> MAX_ROW_SIZE =
            size(Settings.MAX_ROW_SIZE, "The most that an event or a row may take, up to 512 MB.");

    public static final ConfigOption<MemorySize> CACHE_SIZE =
            size(
                    "merge.cache-size",
                    "The heap that one subtask may fill with rows, waiting events and held output. Without it, rows are cached in managed memory first.");

    public static final ConfigOption<String> UID =
            text(
                    "merge.uid",
                    "The uid by which savepoints find the state. Set it to the old value when you rename a table.");

    public static final ConfigOption<String> ON_MISS =
            text(
                    Settings.ON_MISS,
                    "What a key that state lacks means: a new-row, or a lookup in the target.");

    public static final ConfigOption<String> RELOAD_COLUMN =
            text(
                    Settings.RELOAD_COLUMN,
                    "A BOOLEAN column that makes the merge forget the key, versions included, and read it from the target again.");

    public static final ConfigOption<Integer> LOOKUP_CONCURRENCY =
            number(
                    Settings.LOOKUP_CONCURRENCY,
                    "The lookups that a subtask runs at once, each with a connection of its own.");

    public static final ConfigOption<Duration> LOOKUP_TIMEOUT =
            duration(
                    Settings.LOOKUP_TIMEOUT,
                    "How long one lookup may take before it is tried again.");

    public static final ConfigOption<Integer> LOOKUP_MAX_RETRIES =
            number(
                    Settings.LOOKUP_MAX_RETRIES,
                    "How often a failed lookup is tried again before the job fails.");

    public static final ConfigOption<Duration> LOOKUP_SETTLING_TIME =
            duration(
                    Settings.LOOKUP_SETTLING_TIME,
                    "How long after a checkpoint the target may take to show a write.");

    public static final ConfigOption<String> WRITER =
            text(Settings.WRITER, "The name under which a database's ledger knows the job.");

    public static final ConfigOption<String> SOURCE_PARTITION_COLUMN =
            text(
                    Settings.PARTITION_COLUMN,
                    "The event column with the partition of the source that an event comes from.");

    public static final ConfigOption<String> SOURCE_OFFSET_COLUMN =
            text(
                    Settings.OFFSET_COLUMN,
                    "The event column with its offset there. The ledger remembers it, and skips what was applied.");

    public static final ConfigOption<String> TRACE_KEYS =
            text(
                    Settings.TRACE_KEYS,
                    "Logs each event of these keys with its outcome and the versions that decided it. Semicolons separate keys, and commas their columns.");

    /**
     * What the user knows of the target, and planning cannot check.
     *
     * <p>{@code exact-values} says that Flink's {@code jdbc} connector neither changes nor confuses
     * keys and versions. It lifts the refusal of a STRING key that is a {@code uuid}, {@code
     * citext} or {@code char(n)} or ignores case, of more digits than the database keeps, of such
     * columns if planning cannot read the table within 10 s, and of a TIMESTAMP in a JVM whose zone
     * skips an hour. Planning cannot see a collation that ignores accents or trailing blanks; there
     * the lookup of a second spelling fails the job. A CHAR(n) with and without padding is always
     * one key.
     *
     * <p>{@code complete-reads} says that a read misses no row. It lifts the refusal of lookups by
     * text in Elasticsearch, which misses a key that is mapped as {@code text}, and in MongoDB,
     * which misses an {@code _id} of 24 hex digits. It also lifts that of an unknown connector's
     * option that is named like a filter or a starting point.
     *
     * <p>{@code all-or-nothing} says that a batch job which fails leaves none of its rows in the
     * target, as is known of Paimon and Iceberg. A MERGE then needs no shuffle to hold its writes
     * back.
     */
    public static final ConfigOption<String> ASSUME =
            text(
                    "merge.assume",
                    "What you know of the target and planning cannot check: exact-values, complete-reads or all-or-nothing.");

    /** The parallelism of the merge. */
    public static final ConfigOption<Integer> SINK_PARALLELISM = FactoryUtil.SINK_PARALLELISM;

    private MergeOptions() {}

    // The defaults are the specification's, so that SQL and Java cannot differ in them.

    private static ConfigOption<String> text(String key, String description) {
        return ConfigOptions.key(key).stringType().noDefaultValue().withDescription(description);
    }

    private static ConfigOption<Boolean> flag(String key, String description) {
        return ConfigOptions.key(key).booleanType().noDefaultValue().withDescription(description);
    }

    private static ConfigOption<Integer> number(String key, String description) {
        return ConfigOptions.key(key).intType().noDefaultValue().withDescription(description);
    }

    private static ConfigOption<Duration> duration(String key, String description) {
        return ConfigOptions.key(key).durationType().noDefaultValue().withDescription(description);
    }

    private static ConfigOption<MemorySize> size(String key, String description) {
        return ConfigOptions.key(key).memoryType().noDefaultValue().withDescription(description);
    }
}
