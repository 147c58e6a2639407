package io.flinkmerge.spec;

import io.flinkmerge.internal.types.DefaultValues;
import io.flinkmerge.internal.types.ExternalValues;
import io.flinkmerge.spec.Column.Role;

import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * How the events of a key fold into its row. It is immutable, and valid once it exists.
 *
 * <pre>{@code
 * MergeSpec spec =
 *         MergeSpec.builder(Profile.class)
 *                 .primaryKey("id")
 *                 .strategy("attributes", MergeStrategy.mergeJson())
 *                 .comparisonColumns("eventTime")
 *                 .build();
 * }</pre>
 */
@PublicEvolving
public final class MergeSpec implements Serializable {

    private static final long serialVersionUID = 1L;

    private final Settings settings;
    private final List<Column> columns;

    MergeSpec(Settings settings, List<Column> columns) {
        this.settings = settings;
        this.columns = columns;
    }

    /** Starts a specification for events and rows of a ROW or structured type. */
    public static MergeSpecBuilder builder(DataType rowType) {
        LogicalType type = rowType.getLogicalType();
        if (!type.isAnyOf(LogicalTypeRoot.ROW, LogicalTypeRoot.STRUCTURED_TYPE)) {
            throw new ValidationException(
                    "Events must be rows, POJOs or records, but their type is " + rowType + ".");
        }
        return new MergeSpecBuilder(
                new Settings(DataTypes.ROW(DataType.getFields(rowType)).notNull()));
    }

    /**
     * Starts a specification whose columns are the fields of a POJO or record, typed as Flink's
     * Table API types them. Fields that an event may omit need boxed types.
     */
    public static MergeSpecBuilder builder(Class<?> pojoOrRecord) {
        return builder(ExternalValues.typeOf(pojoOrRecord));
    }

    /** The columns of events and rows. */
    public RowType schema() {
        return settings.schema;
    }

    /** The schema with the Java classes that its fields have in a {@code Row}. */
    @Internal
    public DataType externalRowType() {
        return settings.externalRowType;
    }

    @Internal
    public List<Column> columns() {
        return columns;
    }

    @Internal
    public List<Column> columns(Role role) {
        return columns.stream().filter(column -> column.is(role)).toList();
    }

    @Internal
    public List<Column> columns(List<String> names) {
        return names.stream().map(this::column).toList();
    }

    @Internal
    public Column column(String name) {
        return columns.get(settings.schema.getFieldIndex(name));
    }

    @Internal
    public List<Column> primaryKey() {
        return columns(settings.primaryKey);
    }

    @Internal
    public List<Column> comparisonColumns() {
        return columns(settings.comparisonColumns);
    }

    /** The columns that a target is sent, in the order of the schema. */
    @Internal
    public List<Column> writtenColumns() {
        List<String> chosen = settings.writeColumns;
        return columns.stream()
                .filter(column -> !column.is(Role.EVENT_ONLY))
                .filter(c -> chosen == null || c.is(Role.KEY) || chosen.contains(c.name()))
                .toList();
    }

    /** Whether an event may change this column of a row that exists. */
    @Internal
    public boolean updates(Column column) {
        return settings.updateColumns == null || settings.updateColumns.contains(column.name());
    }

    /** What replaces NULL on output, as an internal data structure. */
    @Internal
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

    @Internal
    public List<Family> families() {
        return settings.families;
    }

    @Internal
    public Optional<Column> suppliedColumn() {
        return Optional.ofNullable(settings.suppliedColumn).map(this::column);
    }

    @Internal
    public Optional<Column> deleteColumn() {
        return Optional.ofNullable(settings.deleteColumn).map(this::column);
    }

    @Internal
    public ErrorPolicy errorPolicy() {
        return settings.errorPolicy;
    }

    @Internal
    public boolean isCoalesced() {
        return settings.coalesced;
    }

    @Internal
    public ComparisonMode comparisonMode() {
        return settings.comparisonMode;
    }

    @Internal
    public Ordering ordering() {
        return settings.ordering;
    }

    @Internal
    public BatchDuplicates batchDuplicates() {
        return settings.batchDuplicates;
    }

    @Internal
    public DeleteMode deleteMode() {
        return Objects.requireNonNullElse(settings.deleteMode, DeleteMode.DELETE_ROW);
    }

    @Internal
    public Optional<Duration> stateTtl() {
        return Optional.ofNullable(settings.stateTtl);
    }

    @Internal
    public Duration flushInterval() {
        return settings.flushInterval;
    }

    @Internal
    public List<MergeClause.Definition> clauses() {
        return settings.clauses;
    }

    /** Whether there is a NOT MATCHED BY SOURCE clause. */
    @Internal
    public boolean actsOnUnmatchedRows() {
        return settings.clauses.stream()
                .anyMatch(c -> c.match() == MergeClause.Match.NOT_MATCHED_BY_SOURCE);
    }

    @Internal
    public Optional<ClauseExpression> matchCondition() {
        return Optional.ofNullable(settings.matchCondition);
    }

    @Internal
    public boolean isStatement() {
        return settings.statement;
    }

    @Internal
    public MemorySize maxRowSize() {
        return settings.maxRowSize;
    }

    @Internal
    public MemorySize cacheSize() {
        return settings.cacheSize;
    }

    Settings settings() {
        return settings;
    }
}
