package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.clause.bind.BoundStatement;
import io.flinkmerge.table.internal.clause.bind.StatementBinder;
import io.flinkmerge.table.internal.clause.bind.TargetColumns;
import io.flinkmerge.table.internal.clause.compile.CompiledStatement;
import io.flinkmerge.table.internal.clause.compile.ExpressionCompiler;
import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.delegate.preload.TargetScan;
import io.flinkmerge.table.internal.flink.InternalTypes;
import io.flinkmerge.table.internal.flink.Operations;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Column.ComputedColumn;
import org.apache.flink.table.catalog.ResolvedCatalogBaseTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.factories.DynamicTableFactory.Context;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The table that a MERGE statement changes. A merge table keeps its options. Any other table
 * becomes the target of a merge whose options are the {@code merge.*} and {@code rejects.*} hints.
 */
final class StatementTarget {

    /** The statement's source and clauses take the place of these. */
    private static final List<ConfigOption<String>> EVENT_OPTIONS =
            List.of(
                    MergeOptions.DELETE_COLUMN,
                    MergeOptions.SUPPLIED_COLUMN,
                    MergeOptions.ERROR_COLUMN,
                    MergeOptions.RELOAD_COLUMN,
                    MergeOptions.SOURCE_PARTITION_COLUMN,
                    MergeOptions.SOURCE_OFFSET_COLUMN,
                    MergeOptions.EVENT_COLUMNS);

    private final StatementBinder statement;
    private final ResolvedCatalogTable table;
    private final boolean isMergeTable;
    private final Map<String, String> mergeOptions = new HashMap<>();
    private final Map<String, String> connectorOptions = new HashMap<>();

    private StatementTarget(StatementBinder statement, ResolvedCatalogTable table) {
        this.statement = statement;
        this.table = table;
        this.isMergeTable =
                MergeOptions.IDENTIFIER.equals(table.getOptions().get(FactoryUtil.CONNECTOR.key()));
        (isMergeTable ? mergeOptions : connectorOptions).putAll(table.getOptions());
        statement
                .target()
                .hints()
                .forEach(
                        (key, value) -> {
                            boolean ours =
                                    isMergeTable
                                            || key.startsWith("merge.")
                                            || key.startsWith(MergeOptions.REJECTS_PREFIX);
                            (ours ? mergeOptions : connectorOptions).put(key, value);
                        });
        if (isMergeTable
                && statement.target().catalogFactory() instanceof CatalogTableFactory catalog) {
            catalog.addConnection(mergeOptions);
        }
    }

    static StatementTarget of(StatementBinder statement) {
        ResolvedCatalogBaseTable<?> found = statement.target().table();
        if (!(found instanceof ResolvedCatalogTable table)) {
            throw statement.invalidTarget(
                    "is a view, which cannot be updated. Name the table behind it.");
        } else if (table.getResolvedSchema().getPrimaryKey().isEmpty()
                && !table.getOptions().containsKey(MergeOptions.PRIMARY_KEY.key())) {
            throw statement.invalidTarget(
                    "has no primary key, so its rows cannot be updated. Declare PRIMARY"
                            + " KEY (...) NOT ENFORCED.");
        }
        return new StatementTarget(statement, table);
    }

    TargetColumns columns() {
        TableOptions options = new TableOptions(mergeOptions);
        List<String> eventOnly = new ArrayList<>();
        if (isMergeTable) {
            EVENT_OPTIONS.forEach(option -> eventOnly.addAll(options.list(option.key())));
            eventOnly.addAll(MessageColumns.NAMES);
        }
        RowType stored = physicalColumns(name -> !eventOnly.contains(name));
        // The specification reports a comparison column that the table lacks.
        List<String> comparison =
                options.list(MergeOptions.COMPARISON_COLUMNS.key()).stream()
                        .filter(stored.getFieldNames()::contains)
                        .toList();
        boolean hasStrategies =
                isMergeTable
                        || mergeOptions.containsKey(MergeOptions.DEFAULT_STRATEGY.key())
                        || mergeOptions.keySet().stream()
                                .anyMatch(key -> key.startsWith(MergeOptions.COLUMNS_PREFIX));
        List<String> familyComparison =
                options.familyNames().stream()
                        .map(name -> MergeOptions.FAMILIES_PREFIX + name + ".comparison-columns")
                        .flatMap(option -> options.list(option).stream())
                        .toList();
        return new TargetColumns(
                stored,
                computedColumns(),
                List.of(SpecOptions.key(table)),
                comparison,
                familyComparison,
                hasStrategies);
    }

    private Map<String, String> computedColumns() {
        return table.getResolvedSchema().getColumns().stream()
                .filter(ComputedColumn.class::isInstance)
                .map(ComputedColumn.class::cast)
                .collect(
                        Collectors.toMap(
                                ComputedColumn::getName,
                                column -> column.getExpression().asSerializableString()));
    }

    DynamicTableSink createSink(BoundStatement bound, Context session) {
        Context context =
                Operations.contextOf(
                        statement.target().identifier(), table.copy(optionsIn(session)), session);
        TableOptions options = new TableOptions(context.getCatalogTable().getOptions());
        ClassLoader classLoader = context.getClassLoader();
        CompiledStatement compiled =
                CompiledStatement.of(
                        bound,
                        (events, eventOnly) ->
                                SpecOptions.read(
                                        DataTypes.of(events),
                                        SpecOptions.key(table),
                                        options,
                                        classLoader,
                                        builder -> builder.eventColumns(eventOnly)),
                        new ExpressionCompiler(context.getConfiguration(), classLoader));
        MergeTable merge = MergeTable.of(context, compiled.spec());
        DelegatedTable rows = isMergeTable ? behindMergeTable(context, merge) : asItIs(context);
        return new StatementSink(merge, new Target(merge, rows), compiled.toEvent());
    }

    private Map<String, String> optionsIn(Context session) {
        boolean batch = MergeTable.isBatch(session);
        Map<String, String> options = new HashMap<>(mergeOptions);
        EVENT_OPTIONS.forEach(option -> options.remove(option.key()));
        // Only clauses delete, and not the retractions of an updating source.
        options.put(MergeOptions.ON_DELETE.key(), Names.of(DeleteMode.IGNORE));
        options.keySet()
                .removeIf(
                        key ->
                                key.startsWith(MergeOptions.FAMILIES_PREFIX)
                                        && key.endsWith(TableOptions.FAMILY_ON_DELETE));
        // A database's table takes NULLs like any other, but a sparse message's may be absent
        // values.
        if (statement.target().catalogFactory() instanceof CatalogTableFactory
                && !statement.sourceHas(MessageColumns.SUPPLIED)) {
            options.putIfAbsent(MergeOptions.NULLS.key(), Names.of(NullMode.CLEAR));
        }
        if (batch) {
            options.put(MergeOptions.ON_ERROR.key(), Names.of(ErrorPolicy.FAIL));
        }
        return options;
    }

    private DelegatedTable behindMergeTable(Context context, MergeTable merge) {
        if (!DelegatedTable.isConfigured(context, MergeOptions.TARGET_PREFIX)) {
            throw statement.invalidTarget(
                    "has no 'target.*' options, so it holds no rows to update. Give it"
                            + " a 'target.connector'.");
        }
        List<String> written = merge.spec().writtenColumns().stream().map(Column::name).toList();
        DelegatedTable rows =
                DelegatedTable.fromOptions(
                        context,
                        MergeOptions.TARGET_PREFIX,
                        physicalColumns(written::contains),
                        merge.key(),
                        table.getPartitionKeys());
        // On a stream, a merge table's state may be all there is.
        return merge.batch() && merge.preload() != PreloadMode.NEVER
                ? requireUpdatable(rows)
                : rows;
    }

    private DelegatedTable asItIs(Context context) {
        if (mergeOptions.containsKey(MergeOptions.WRITE_COLUMNS.key())) {
            throw statement.invalidTarget(
                    "is no merge table, so it takes no 'merge.write-columns'. Declare"
                            + " it with only the columns to write.");
        }
        return requireUpdatable(
                DelegatedTable.fromCatalog(
                        context.getObjectIdentifier(),
                        connectorOptions.equals(table.getOptions())
                                ? table
                                : table.copy(connectorOptions),
                        statement.target().catalogFactory(),
                        context.getConfiguration(),
                        context.getClassLoader()));
    }

    private DelegatedTable requireUpdatable(DelegatedTable rows) {
        if (TargetScan.of(rows) instanceof TargetScan.Impossible impossible
                && TargetReads.lookupIn(rows.asTarget(), List.of(SpecOptions.key(table)))
                        .isEmpty()) {
            throw statement.invalidTarget(
                    "cannot be updated, because "
                            + impossible.reason()
                            + ". MERGE needs a table that takes upserts and can be read"
                            + " to an end or looked up, such as jdbc, paimon or upsert-kafka.");
        }
        return rows;
    }

    private RowType physicalColumns(Predicate<String> included) {
        List<RowType.RowField> fields =
                InternalTypes.physicalColumns(table.getResolvedSchema()).getFields();
        return new RowType(
                false, fields.stream().filter(field -> included.test(field.getName())).toList());
    }
}
