package io.flinkmerge.table.internal.delegate;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ExecutionOptions;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What a connector's factory is told about a delegated table. */
record TableContext(
        ObjectIdentifier identifier,
        ResolvedCatalogTable table,
        Map<String, String> enrichmentOptions,
        ReadableConfig configuration,
        ClassLoader classLoader,
        boolean isTemporary)
        implements DynamicTableFactory.Context {

    static Map<String, String> withoutPrefix(Map<String, String> options, String prefix) {
        return options.entrySet().stream()
                .filter(option -> option.getKey().startsWith(prefix))
                .collect(
                        Collectors.toMap(
                                option -> option.getKey().substring(prefix.length()),
                                Map.Entry::getValue));
    }

    static ResolvedCatalogTable describe(
            RowType rowType,
            List<String> key,
            List<String> partitionKeys,
            Map<String, String> options) {
        List<Column> columns = new ArrayList<>();
        for (RowType.RowField field : rowType.getFields()) {
            DataType type = DataTypes.of(field.getType());
            String name = field.getName();
            columns.add(Column.physical(name, key.contains(name) ? type.notNull() : type));
        }
        UniqueConstraint primaryKey =
                key.isEmpty() ? null : UniqueConstraint.primaryKey("primary_key", key);
        ResolvedSchema schema = new ResolvedSchema(columns, List.of(), primaryKey, List.of());
        CatalogTable table =
                CatalogTable.newBuilder()
                        .schema(Schema.newBuilder().fromResolvedSchema(schema).build())
                        .partitionKeys(partitionKeys)
                        .options(options)
                        .build();
        return new ResolvedCatalogTable(table, schema);
    }

    Map<String, String> options() {
        return table.getOptions();
    }

    RowType rowType() {
        return (RowType) getPhysicalRowDataType().getLogicalType();
    }

    boolean isBatch() {
        return configuration.get(ExecutionOptions.RUNTIME_MODE) == RuntimeExecutionMode.BATCH;
    }

    TableContext withOptions(Map<String, String> options) {
        if (options.equals(options())) {
            return this;
        }
        return new TableContext(
                identifier,
                table.copy(options),
                enrichmentOptions,
                configuration,
                classLoader,
                isTemporary);
    }

    TableContext inBatchMode() {
        Configuration batch = Configuration.fromMap(configuration.toMap());
        batch.set(ExecutionOptions.RUNTIME_MODE, RuntimeExecutionMode.BATCH);
        return new TableContext(
                identifier, table, enrichmentOptions, batch, classLoader, isTemporary);
    }

    @Override
    public ObjectIdentifier getObjectIdentifier() {
        return identifier;
    }

    @Override
    public ResolvedCatalogTable getCatalogTable() {
        return table;
    }

    @Override
    public Map<String, String> getEnrichmentOptions() {
        return enrichmentOptions;
    }

    @Override
    public ReadableConfig getConfiguration() {
        return configuration;
    }

    @Override
    public ClassLoader getClassLoader() {
        return classLoader;
    }

    /** Leaves out the options, which may hold secrets. */
    @Override
    public String toString() {
        return identifier.asSummaryString();
    }
}
