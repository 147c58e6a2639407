package io.flinkmerge.internal.spec;

import io.flinkmerge.internal.spec.Column.Role;
import io.flinkmerge.internal.types.DefaultValues;
import io.flinkmerge.mode.BatchDuplicates;
import io.flinkmerge.mode.ComparisonMode;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.mode.MissPolicy;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.mode.Ordering;

import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** A specification that has met its rules, with its column names resolved. It is immutable. */
public final class CheckedSpec implements Serializable {

    private static final long serialVersionUID = 1L;

    private static final MemorySize DEFAULT_CACHE_SIZE = MemorySize.ofMebiBytes(64);

    /** Each takes a connection, and a database has few to give. */
    private static final int LOOKUPS_PER_JOB = 16;

    private final Settings settings;
    private final List<Column> columns;

    /**
     * Checks a copy of the settings.
     *
     * @throws ValidationException naming the option, its value and the remedy
     */
    public CheckedSpec(Settings given) {
        this.settings = given.copy();
        settings.ordering = VersionRules.orderingOf(settings);
        this.columns = ColumnResolver.resolve(settings);
        SpecRules.check(settings, columns);
        // Refuses a key that cannot be read now, and not when the job runs.
        tracedKeys();
    }

    /** The columns of events and rows. */
    public RowType schema() {
        return settings.schema;
    }

    /** The schema with the Java classes that its fields have in a {@code Row}. */
    public DataType externalRowType() {
        return settings.externalRowType;
    }

    public List<Column> columns() {
        return columns;
    }

    public List<Column> columns(Role role) {
        return columns.stream().filter(column -> column.is(role)).toList();
    }

    public List<Column> columns(List<String> names) {
        return names.stream().map(this::column).toList();
    }

    public Column column(String name) {
        return columns.get(settings.schema.getFieldIndex(name));
    }

    public List<Column> primaryKey() {
        return columns(settings.primaryKey);
    }

    public List<Column> comparisonColumns() {
        return columns(settings.comparisonColumns);
    }

    /** The columns that a target is sent, in the order of the schema. */
    public List<Column> writtenColumns() {
        List<String> chosen = settings.writeColumns;
        return columns.stream()
                .filter(column -> !column.is(Role.EVENT_ONLY))
                .filter(c -> chosen == null || c.is(Role.KEY) || chosen.contains(c.name()))
                .toList();
    }

    /** The columns without which a row is not written: NOT NULL ones that have no default. */
    public List<Column> requiredColumns() {
        return writtenColumns().stream()
                .filter(c -> !c.is(Role.KEY) && defaultValue(c) == null)
                .filter(
                        c ->
                                settings.requiredByTarget.contains(c.name())
                                        || (!c.is(Role.COMPARISON)
                                                && !schema().getTypeAt(c.position()).isNullable()))
                .toList();
    }

    /** A specification that also has what only SQL or the target can say. It is checked anew. */
    public CheckedSpec with(Consumer<Settings> change) {
        Settings changed = settings.copy();
        change.accept(changed);
        return new CheckedSpec(changed);
    }

    /** This specification for a merge of this many subtasks; negative if a scheduler decides. */
    public CheckedSpec atParallelism(int subtasks) {
        return settings.lookupConcurrency != null
                ? this
                : with(
                        changed ->
                                changed.lookupConcurrency =
                                        subtasks > 0 ? Math.max(1, LOOKUPS_PER_JOB / subtasks) : 2);
    }

    /** Whether an event may change this column of a row that exists. */
    public boolean updates(Column column) {
        return settings.updateColumns == null || settings.updateColumns.contains(column.name());
    }

    /** What replaces NULL on output, as an internal data structure. */
    public @Nullable Object defaultValue(Column column) {
        for (Settings.Named<String> given : settings.defaultValues) {
            if (given.column().equals(column.name())) {
                return DefaultValues.parse(column.type(), given.value());
            }
        }
        boolean applies =
                settings.typeDefaults && !column.is(Role.KEY) && !column.is(Role.EVENT_ONLY);
        return applies ? DefaultValues.ofType(column.type()) : null;
    }

    public List<Family> families() {
        return settings.families;
    }

    public Optional<Column> suppliedColumn() {
        return Optional.ofNullable(settings.suppliedColumn).map(this::column);
    }

    /** Whether a column with a value is supplied even if the supplied column does not name it. */
    public boolean valuesAreSupplied() {
        return settings.valuesAreSupplied;
    }

    public Optional<Column> deleteColumn() {
        return Optional.ofNullable(settings.deleteColumn).map(this::column);
    }

    public Optional<Column> errorColumn() {
        return Optional.ofNullable(settings.errorColumn).map(this::column);
    }

    public NullMode nulls() {
        return Objects.requireNonNullElse(settings.nulls, NullMode.KEEP);
    }

    /**
     * Whether an update of an input's row merges like an event, so that what its earlier versions
     * brought stays. Otherwise the key's row is the fold of the rows that are live.
     */
    public boolean takesUpdatesAsPatches() {
        return settings.nulls == NullMode.KEEP
                || !settings.clauses.isEmpty()
                || settings.comparisonMode == ComparisonMode.INDEPENDENT;
    }

    /** The name under which a database's ledger knows the job, if the user has given one. */
    public Optional<String> writer() {
        return Optional.ofNullable(settings.writer);
    }

    /** The columns with an event's partition and offset in its source; both or neither. */
    public List<Column> sourcePosition() {
        return settings.partitionColumn == null || settings.offsetColumn == null
                ? List.of()
                : columns(List.of(settings.partitionColumn, settings.offsetColumn));
    }

    /** Whether a NULL that an event supplies replaces the column's value. */
    public boolean takesNull(Column column) {
        return settings.nulls == NullMode.CLEAR || column.strategy().takesNull();
    }

    public ErrorPolicy errorPolicy() {
        return Objects.requireNonNullElse(settings.errorPolicy, ErrorPolicy.REJECT);
    }

    /** Whether the user has said what becomes of a bad event, so that nothing need read it. */
    public boolean statesErrorPolicy() {
        return settings.errorPolicy != null && settings.errorPolicy != ErrorPolicy.FAIL;
    }

    public boolean isCoalesced() {
        return settings.coalesced;
    }

    public ComparisonMode comparisonMode() {
        return settings.comparisonMode;
    }

    public Ordering ordering() {
        return settings.ordering;
    }

    public BatchDuplicates batchDuplicates() {
        return settings.batchDuplicates;
    }

    public DeleteMode deleteMode() {
        return Objects.requireNonNullElse(settings.deleteMode, DeleteMode.DELETE_ROW);
    }

    public DeleteMode deleteMode(Family family) {
        return settings.familyDeleteModes.getOrDefault(family.name(), deleteMode());
    }

    /** Whether the table, or else the family, says what a delete does. */
    public boolean statesDeleteMode(@Nullable Family family) {
        return settings.deleteMode != null
                || (family != null && settings.familyDeleteModes.containsKey(family.name()));
    }

    /** Whether the table or any of its families has the given delete policy. */
    public boolean hasDeleteMode(DeleteMode mode) {
        return deleteMode() == mode || settings.familyDeleteModes.containsValue(mode);
    }

    public boolean ignoresAllDeletes() {
        return !hasDeleteMode(DeleteMode.DELETE_ROW) && !hasDeleteMode(DeleteMode.CLEAR_FAMILIES);
    }

    public Optional<Duration> maxLateness() {
        return Optional.ofNullable(settings.maxLateness);
    }

    public Optional<Duration> expireAfter() {
        return Optional.ofNullable(settings.expireAfter);
    }

    /**
     * Whether rows expire by their first comparison column and the watermark, and not by the clock.
     */
    public boolean expiresByWatermark() {
        return ordering() == Ordering.WATERMARK
                || (comparisonMode() != ComparisonMode.INDEPENDENT
                        && settings.watermarkColumn != null
                        && settings.comparisonColumns.indexOf(settings.watermarkColumn) == 0);
    }

    public Optional<ClauseExpression> expireWhen() {
        return Optional.ofNullable(settings.expireWhen);
    }

    public Optional<Duration> stateTtl() {
        return Optional.ofNullable(settings.stateTtl);
    }

    public Duration flushInterval() {
        return settings.flushInterval;
    }

    public List<ClauseDefinition> clauses() {
        return settings.clauses;
    }

    /** Whether there is a NOT MATCHED BY SOURCE clause. */
    public boolean actsOnUnmatchedRows() {
        return settings.clauses.stream()
                .anyMatch(c -> c.match() == ClauseDefinition.Match.NOT_MATCHED_BY_SOURCE);
    }

    public Optional<ClauseExpression> matchCondition() {
        return Optional.ofNullable(settings.matchCondition);
    }

    /** What the inputs send, unless one says otherwise. */
    public InputKind input() {
        return settings.input;
    }

    public boolean looksUp() {
        return settings.onMiss == MissPolicy.LOOKUP || settings.reloadColumn != null;
    }

    /** Whether the user has accepted that a key which state lacks is a new row. */
    public boolean takesMissesForNewRows() {
        return settings.onMiss == MissPolicy.NEW_ROW;
    }

    public Optional<Column> reloadColumn() {
        return Optional.ofNullable(settings.reloadColumn).map(this::column);
    }

    public int lookupConcurrency() {
        return Objects.requireNonNullElse(settings.lookupConcurrency, LOOKUPS_PER_JOB);
    }

    public Duration lookupTimeout() {
        return settings.lookupTimeout;
    }

    public int lookupMaxRetries() {
        return settings.lookupMaxRetries;
    }

    public Optional<Duration> lookupSettlingTime() {
        return Optional.ofNullable(settings.lookupSettlingTime);
    }

    /** Whether events that are applied again to a row which already holds them leave it right. */
    public boolean isSafeToReplay() {
        // The target keeps one version for all the families that follow the table's.
        boolean sharesVersions =
                !settings.comparisonColumns.isEmpty()
                        && settings.families.stream()
                                .anyMatch(family -> family.comparisonColumns().isEmpty());
        return settings.clauses.isEmpty()
                && settings.ordering != Ordering.VERSION
                && !sharesVersions
                && columns(Role.VALUE).stream()
                        .allMatch(column -> column.strategy().isSafeToReplay());
    }

    /** For each key whose events are logged, a row that has only that key. */
    public List<RowData> tracedKeys() {
        return settings.traceKeys.stream()
                .filter(key -> !key.isEmpty())
                .map(key -> TracedKeys.parse(this, key))
                .toList();
    }

    public boolean isStatement() {
        return settings.statement;
    }

    public MemorySize maxRowSize() {
        return settings.maxRowSize;
    }

    /** The heap that a subtask may fill. */
    public MemorySize cacheSize() {
        return Objects.requireNonNullElse(settings.cacheSize, DEFAULT_CACHE_SIZE);
    }

    /** Whether rows may be cached in managed memory, beyond {@link #cacheSize}. */
    public boolean usesManagedMemory() {
        return settings.cacheSize == null;
    }

    Settings settings() {
        return settings;
    }
}
