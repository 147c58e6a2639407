package io.flinkmerge.internal.spec;

import io.flinkmerge.mode.BatchDuplicates;
import io.flinkmerge.mode.ComparisonMode;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.mode.MissPolicy;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.strategy.JsonMode;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a builder has been told, unchecked. A {@link CheckedSpec} holds a private copy, which
 * nothing changes. The constants are the keys of the SQL options, by which messages name each
 * setting.
 */
public final class Settings implements Serializable, Cloneable {

    private static final long serialVersionUID = 1L;

    static final String PRIMARY_KEY = "PRIMARY KEY";
    public static final String COLUMN_STRATEGY = "merge.columns.";
    public static final String DEFAULT_STRATEGY = "merge.default-strategy";
    public static final String JSON_MODE = "merge.json.mode";
    public static final String NULLS = "merge.nulls";
    public static final String ON_ERROR = "merge.on-error";
    public static final String SUPPLIED_COLUMN = "merge.supplied-column";
    public static final String ERROR_COLUMN = "merge.error-column";
    public static final String UPDATE_COLUMNS = "merge.update-columns";
    public static final String FAMILIES = "merge.families.";
    public static final String COALESCED = "merge.coalesced";
    public static final String COMPARISON_COLUMNS = "merge.comparison-columns";
    public static final String COMPARISON_MODE = "merge.comparison-mode";
    public static final String ORDERING = "merge.ordering";
    public static final String BATCH_DUPLICATES = "merge.batch.duplicates";
    public static final String MAX_LATENESS = "merge.max-lateness";
    public static final String DELETE_COLUMN = "merge.delete-column";
    public static final String ON_DELETE = "merge.on-delete";
    public static final String STATE_TTL = "merge.state-ttl";
    public static final String EXPIRE_AFTER = "merge.expire-after";
    public static final String EXPIRE_WHEN = "merge.expire-when";
    public static final String DEFAULT_VALUE = "merge.default-values.";
    public static final String TYPE_DEFAULTS = "merge.type-defaults";
    public static final String FLUSH_INTERVAL = "merge.flush-interval";
    public static final String WRITE_COLUMNS = "merge.write-columns";
    public static final String WHEN = "merge.when";
    public static final String EVENT_COLUMNS = "merge.event-columns";
    public static final String MAX_ROW_SIZE = "merge.max-row-size";

    public static final String WRITER = "merge.writer";
    public static final String PARTITION_COLUMN = "merge.source-partition-column";
    public static final String OFFSET_COLUMN = "merge.source-offset-column";
    public static final String TRACE_KEYS = "merge.trace-keys";

    public static final String ON_MISS = "merge.on-miss";
    public static final String RELOAD_COLUMN = "merge.reload-column";
    public static final String LOOKUP_CONCURRENCY = "merge.lookup.concurrency";
    public static final String LOOKUP_TIMEOUT = "merge.lookup.timeout";
    public static final String LOOKUP_MAX_RETRIES = "merge.lookup.max-retries";
    public static final String LOOKUP_SETTLING_TIME = "merge.lookup.settling-time";

    public final DataType externalRowType;
    public final RowType schema;
    public List<String> primaryKey = List.of();
    public List<Named<MergeStrategy>> strategies = List.of();
    public MergeStrategy defaultStrategy = MergeStrategy.overwrite();
    public @Nullable ErrorPolicy errorPolicy;
    public JsonMode jsonMode = JsonMode.APPEND;
    public @Nullable NullMode nulls;
    public @Nullable String suppliedColumn;

    /** Whether a column with a value is supplied even if the supplied column does not name it. */
    public boolean valuesAreSupplied;

    public @Nullable String errorColumn;
    public @Nullable List<String> updateColumns;
    public List<Family> families = List.of();
    public boolean coalesced;
    public List<String> comparisonColumns = List.of();
    public ComparisonMode comparisonMode = ComparisonMode.TUPLE;
    public @Nullable Ordering statedOrdering;

    /** The stated ordering or else the default, which a {@link CheckedSpec} fills in. */
    public Ordering ordering = Ordering.ARRIVAL;

    public BatchDuplicates batchDuplicates = BatchDuplicates.MERGE;
    public @Nullable String deleteColumn;
    public @Nullable DeleteMode deleteMode;
    public Map<String, DeleteMode> familyDeleteModes = Map.of();
    public @Nullable Duration maxLateness;
    public @Nullable Duration stateTtl;
    public @Nullable Duration expireAfter;

    /** The column for which the table or its input has a watermark. */
    public @Nullable String watermarkColumn;

    public @Nullable ClauseExpression expireWhen;
    public List<Named<String>> defaultValues = List.of();
    public boolean typeDefaults;
    public Duration flushInterval = Duration.ZERO;
    public @Nullable List<String> writeColumns;
    public List<ClauseDefinition> clauses = List.of();
    public List<String> eventColumns = List.of();

    /** What the ON of a statement asks beyond equal keys. */
    public @Nullable ClauseExpression matchCondition;

    public @Nullable MissPolicy onMiss;
    public @Nullable String reloadColumn;
    public @Nullable Integer lookupConcurrency;
    public Duration lookupTimeout = Duration.ofSeconds(30);
    public int lookupMaxRetries = 3;
    public @Nullable Duration lookupSettlingTime;
    public @Nullable String writer;
    public @Nullable String partitionColumn;
    public @Nullable String offsetColumn;
    public List<String> traceKeys = List.of();

    /**
     * Whether the clauses are one MERGE's, which in batch mode judges every event against the row
     * as it was.
     */
    public boolean statement;

    public InputKind input = InputKind.EVENTS;

    /** The NOT NULL columns of the target's own schema. */
    public Set<String> requiredByTarget = Set.of();

    /** What keeps the target from taking deletes, worded to follow "but". */
    public @Nullable String deletesLostBecause;

    public MemorySize maxRowSize = MemorySize.ofMebiBytes(16);
    public @Nullable MemorySize cacheSize;

    /** A setting of one column. */
    public record Named<T>(String column, T value) implements Serializable {}

    public Settings(DataType externalRowType) {
        this.externalRowType = externalRowType;
        this.schema = (RowType) externalRowType.getLogicalType();
    }

    /** A shallow copy is enough, since every field holds an immutable value. */
    Settings copy() {
        try {
            return (Settings) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    static String columnsOption(Family family) {
        return FAMILIES + family.name() + ".columns";
    }

    static String comparisonOption(Family family) {
        return FAMILIES + family.name() + ".comparison-columns";
    }

    static String onDeleteOption(String family) {
        return FAMILIES + family + ".on-delete";
    }
}
