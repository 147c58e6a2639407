package io.flinkmerge.table;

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
    public static final String COLUMNS_PREFIX = "merge.columns.";

    /** Followed by a column's name, sets what replaces NULL on output. */
    public static final String DEFAULT_VALUES_PREFIX = "merge.default-values.";

    /** Followed by a name and {@code .columns} or {@code .comparison-columns}, sets a family. */
    public static final String FAMILIES_PREFIX = "merge.families.";

    /** Starts the options of the connector that receives the rows. */
    public static final String TARGET_PREFIX = "target.";

    /** Starts the options of the connector whose events a {@code SELECT} merges. */
    public static final String SOURCE_PREFIX = "source.";

    /** Starts the options of the connector that receives the rejects. */
    public static final String REJECTS_PREFIX = "rejects.";

    /** The strategy of columns that are in no family and have none of their own. */
    public static final ConfigOption<String> DEFAULT_STRATEGY = text("merge.default-strategy");

    /** What a failed strategy or invalid JSON does: keep-incoming, reject or fail. */
    public static final ConfigOption<String> ON_ERROR = text("merge.on-error");

    /** How MERGE_JSON merges: append, override or merge-patch. */
    public static final ConfigOption<String> JSON_MODE = text("merge.json.mode");

    /** An array column that names the columns each event supplies. */
    public static final ConfigOption<String> SUPPLIED_COLUMN = text("merge.supplied-column");

    /** The only columns in which an existing row changes. */
    public static final ConfigOption<String> UPDATE_COLUMNS = text("merge.update-columns");

    /** Whether an event must supply each family whole or not at all. */
    public static final ConfigOption<Boolean> COALESCED = flag("merge.coalesced");

    /** The columns that hold an event's version. */
    public static final ConfigOption<String> COMPARISON_COLUMNS = text("merge.comparison-columns");

    /** How several comparison columns compare: tuple or independent. */
    public static final ConfigOption<String> COMPARISON_MODE = text("merge.comparison-mode");

    /** The order in which events apply: arrival or watermark. */
    public static final ConfigOption<String> ORDERING = text("merge.ordering");

    /** What a batch job does with a key's events: merge or keep-last. */
    public static final ConfigOption<String> BATCH_DUPLICATES = text("merge.batch.duplicates");

    /** A boolean column that marks an event as a delete. */
    public static final ConfigOption<String> DELETE_COLUMN = text("merge.delete-column");

    /** What a delete does: delete-row, clear-families or ignore. */
    public static final ConfigOption<String> ON_DELETE = text("merge.on-delete");

    /** How long a row is kept after its last accepted event. */
    public static final ConfigOption<Duration> STATE_TTL = duration("merge.state-ttl");

    /** Whether NULL is written as 0, false, empty or the epoch. */
    public static final ConfigOption<Boolean> TYPE_DEFAULTS = flag("merge.type-defaults");

    /** How long changes are held back so that only a key's newest row is written. */
    public static final ConfigOption<Duration> FLUSH_INTERVAL = duration("merge.flush-interval");

    /** The only columns, beside the key, that a JDBC target is sent. */
    public static final ConfigOption<String> WRITE_COLUMNS = text("merge.write-columns");

    /** Whether state starts with the target's rows: auto, always or never. */
    public static final ConfigOption<String> PRELOAD = text("merge.preload");

    /** The WHEN clauses of a MERGE, in which {@code s} is the event and {@code t} the row. */
    public static final ConfigOption<String> WHEN = text("merge.when");

    /** Columns that clauses can read but that are neither stored nor written. */
    public static final ConfigOption<String> EVENT_COLUMNS = text("merge.event-columns");

    /** The most that an event or a row may take. */
    public static final ConfigOption<MemorySize> MAX_ROW_SIZE = size("merge.max-row-size");

    /** The heap that a subtask may fill with rows, waiting events and held output. */
    public static final ConfigOption<MemorySize> CACHE_SIZE = size("merge.cache-size");

    /** The uid by which savepoints find the merge's state. */
    public static final ConfigOption<String> UID = text("merge.uid");

    /** The parallelism of the merge. */
    public static final ConfigOption<Integer> SINK_PARALLELISM = FactoryUtil.SINK_PARALLELISM;

    private MergeOptions() {}

    // The defaults are the specification's, so that SQL and Java cannot differ in them.

    private static ConfigOption<String> text(String key) {
        return ConfigOptions.key(key).stringType().noDefaultValue();
    }

    private static ConfigOption<Boolean> flag(String key) {
        return ConfigOptions.key(key).booleanType().noDefaultValue();
    }

    private static ConfigOption<Duration> duration(String key) {
        return ConfigOptions.key(key).durationType().noDefaultValue();
    }

    private static ConfigOption<MemorySize> size(String key) {
        return ConfigOptions.key(key).memoryType().noDefaultValue();
    }
}
