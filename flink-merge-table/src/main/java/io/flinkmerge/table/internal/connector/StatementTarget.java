package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.ErrorPolicy;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.clause.BoundStatement;
import io.flinkmerge.table.internal.clause.ParsedStatement;
import io.flinkmerge.table.internal.clause.TargetColumns;
import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.delegate.preload.TargetScan;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.ResolvedCatalogBaseTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.factories.DynamicTableFactory.Context;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.utils.DataTypeUtils;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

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
                    MergeOptions.EVENT_COLUMNS);

    private final ParsedStatement statement;
    private final ResolvedCatalogTable table;
    private final boolean isMergeTable;
    private final Map<String, String> mergeOptions = new HashMap<>();
    private final Map<String, String> connectorOptions = new HashMap<>();

    private StatementTarget(ParsedStatement statement, ResolvedCatalogTable table) {
        this.statement = statement;
        this.table = table;
        this.isMergeTable =
                MergeOptions.IDENTIFIER.equals(table.getOptions().get(FactoryUtil.CONNECTOR.key()));
        (isMergeTable ? mergeOptions : connectorOptions).putAll(table.getOptions());
        statement
                .targetHints()
                .forEach(
                        (key, value) -> {
                            boolean ours =
                                    isMergeTable
                                            || key.startsWith("merge.")
                                            || key.startsWith(MergeOptions.REJECTS_PREFIX);
                            (ours ? mergeOptions : connectorOptions).put(key, value);
                        });
    }

    static StatementTarget of(ParsedStatement statement) {
        ResolvedCatalogBaseTable<?> found = statement.target().getResolvedTable();
        if (!(found instanceof ResolvedCatalogTable table)) {
            throw statement.invalidTarget(
                    "is a view, which cannot be updated. Name the table behind it.");
        } else if (table.getResolvedSchema().getPrimaryKey().isEmpty()) {
            throw statement.invalidTarget(
                    "has no primary key, so its rows cannot be updated. Declare PRIMARY"
                            + " KEY (...) NOT ENFORCED.");
        }
        return new StatementTarget(statement, table);
    }

    TargetColumns columns() {
        TableOptions options = new TableOptions(mergeOptions);
        List<String> eventOnly =
                isMergeTable
                        ? EVENT_OPTIONS.stream()
                                .flatMap(option -> options.list(option.key()).stream())
                                .toList()
                        : List.of();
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
        return new TargetColumns(
                stored, List.of(SpecOptions.key(table)), comparison, hasStrategies);
    }

    DynamicTableSink createSink(BoundStatement bound, Context session) {
        Context context =
                MergeStatement.contextOf(
                        statement.target().getIdentifier(),
                        table.copy(optionsIn(session)),
                        session);
        MergeSpecBuilder builder =
                SpecOptions.read(
                        DataTypes.of(bound.eventType()),
                        SpecOptions.key(table),
                        new TableOptions(context.getCatalogTable().getOptions()),
                        context.getClassLoader());
        BoundStatement.Compiled compiled =
                bound.compile(builder, context.getConfiguration(), context.getClassLoader());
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
        if (batch) {
            options.put(MergeOptions.ON_ERROR.key(), Names.of(ErrorPolicy.FAIL));
        }
        // On a stream, a merge table's state may be all there is. Elsewhere the target is.
        PreloadMode preload =
                new TableOptions(options)
                        .mode(MergeOptions.PRELOAD, PreloadMode.class)
                        .orElse(PreloadMode.AUTO);
        if (preload == PreloadMode.AUTO && (batch || !isMergeTable)) {
            options.put(MergeOptions.PRELOAD.key(), Names.of(PreloadMode.ALWAYS));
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
        return merge.preload() == PreloadMode.ALWAYS ? requireUpdatable(rows) : rows;
    }

    private DelegatedTable asItIs(Context context) {
        if (mergeOptions.containsKey(MergeOptions.WRITE_COLUMNS.key())) {
            throw statement.invalidTarget(
                    "is no merge table, so it takes no 'merge.write-columns'. Declare"
                            + " it with only the columns to write.");
        }
        Factory catalogFactory =
                statement.target().getCatalog().flatMap(Catalog::getFactory).orElse(null);
        return requireUpdatable(
                DelegatedTable.fromCatalog(
                        context.getObjectIdentifier(),
                        connectorOptions.equals(table.getOptions())
                                ? table
                                : table.copy(connectorOptions),
                        catalogFactory,
                        context.getConfiguration(),
                        context.getClassLoader()));
    }

    private DelegatedTable requireUpdatable(DelegatedTable rows) {
        if (TargetScan.of(rows) instanceof TargetScan.Impossible impossible) {
            throw statement.invalidTarget(
                    "cannot be updated, because "
                            + impossible.reason()
                            + ". MERGE needs a table that takes upserts and can be read"
                            + " to an end, such as jdbc, paimon or upsert-kafka.");
        }
        return rows;
    }

    private RowType physicalColumns(Predicate<String> included) {
        DataType all =
                DataTypeUtils.removeTimeAttribute(
                        table.getResolvedSchema().toPhysicalRowDataType());
        List<RowType.RowField> fields = ((RowType) all.getLogicalType()).getFields();
        return new RowType(
                false, fields.stream().filter(field -> included.test(field.getName())).toList());
    }
}
