package io.flinkmerge.internal.spec;

import io.flinkmerge.mode.BatchDuplicates;
import io.flinkmerge.mode.ComparisonMode;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.ErrorPolicy;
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

/**
 * What a builder has been told, unchecked. A {@link CheckedSpec} holds a private copy, which
 * nothing changes. The constants are the SQL options, by which messages name each setting.
 */
public final class Settings implements Serializable {

    private static final long serialVersionUID = 1L;

    static final String PRIMARY_KEY = "PRIMARY KEY";
    static final String COLUMN_STRATEGY = "merge.columns.";
    static final String DEFAULT_STRATEGY = "merge.default-strategy";
    static final String SUPPLIED_COLUMN = "merge.supplied-column";
    static final String UPDATE_COLUMNS = "merge.update-columns";
    static final String COALESCED = "merge.coalesced";
    static final String COMPARISON_COLUMNS = "merge.comparison-columns";
    static final String COMPARISON_MODE = "merge.comparison-mode";
    static final String ORDERING = "merge.ordering";
    static final String DELETE_COLUMN = "merge.delete-column";
    static final String ON_DELETE = "merge.on-delete";
    static final String STATE_TTL = "merge.state-ttl";
    static final String DEFAULT_VALUE = "merge.default-values.";
    static final String TYPE_DEFAULTS = "merge.type-defaults";
    static final String FLUSH_INTERVAL = "merge.flush-interval";
    static final String WRITE_COLUMNS = "merge.write-columns";
    static final String WHEN = "merge.when";
    static final String EVENT_COLUMNS = "merge.event-columns";
    static final String MAX_ROW_SIZE = "merge.max-row-size";

    public final DataType externalRowType;
    public final RowType schema;
    public List<String> primaryKey = List.of();
    public List<Named<MergeStrategy>> strategies = List.of();
    public MergeStrategy defaultStrategy = MergeStrategy.overwrite();
    public ErrorPolicy errorPolicy = ErrorPolicy.KEEP_INCOMING;
    public JsonMode jsonMode = JsonMode.APPEND;
    public @Nullable String suppliedColumn;
    public @Nullable List<String> updateColumns;
    public List<Family> families = List.of();
    public boolean coalesced;
    public List<String> comparisonColumns = List.of();
    public ComparisonMode comparisonMode = ComparisonMode.TUPLE;
    public Ordering ordering = Ordering.ARRIVAL;
    public BatchDuplicates batchDuplicates = BatchDuplicates.MERGE;
    public @Nullable String deleteColumn;
    public @Nullable DeleteMode deleteMode;
    public @Nullable Duration stateTtl;
    public List<Named<String>> defaultValues = List.of();
    public boolean typeDefaults;
    public Duration flushInterval = Duration.ZERO;
    public @Nullable List<String> writeColumns;
    public List<ClauseDefinition> clauses = List.of();
    public List<String> eventColumns = List.of();
    public @Nullable ClauseExpression matchCondition;
    public boolean statement;
    public MemorySize maxRowSize = MemorySize.ofMebiBytes(16);
    public MemorySize cacheSize = MemorySize.ofMebiBytes(64);

    /** A setting of one column. */
    public record Named<T>(String column, T value) implements Serializable {}

    public Settings(DataType externalRowType) {
        this.externalRowType = externalRowType;
        this.schema = (RowType) externalRowType.getLogicalType();
    }

    Settings copy() {
        Settings copy = new Settings(externalRowType);
        copy.primaryKey = primaryKey;
        copy.strategies = strategies;
        copy.defaultStrategy = defaultStrategy;
        copy.errorPolicy = errorPolicy;
        copy.jsonMode = jsonMode;
        copy.suppliedColumn = suppliedColumn;
        copy.updateColumns = updateColumns;
        copy.families = families;
        copy.coalesced = coalesced;
        copy.comparisonColumns = comparisonColumns;
        copy.comparisonMode = comparisonMode;
        copy.ordering = ordering;
        copy.batchDuplicates = batchDuplicates;
        copy.deleteColumn = deleteColumn;
        copy.deleteMode = deleteMode;
        copy.stateTtl = stateTtl;
        copy.defaultValues = defaultValues;
        copy.typeDefaults = typeDefaults;
        copy.flushInterval = flushInterval;
        copy.writeColumns = writeColumns;
        copy.clauses = clauses;
        copy.eventColumns = eventColumns;
        copy.matchCondition = matchCondition;
        copy.statement = statement;
        copy.maxRowSize = maxRowSize;
        copy.cacheSize = cacheSize;
        return copy;
    }

    static String columnsOption(Family family) {
        return "merge.families." + family.name() + ".columns";
    }

    static String comparisonOption(Family family) {
        return "merge.families." + family.name() + ".comparison-columns";
    }
}
