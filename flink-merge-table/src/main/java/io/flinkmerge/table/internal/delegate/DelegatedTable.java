package io.flinkmerge.table.internal.delegate;

import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.UniqueConstraint;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;

/**
 * A table of another connector, which this class creates sinks and sources for as the planner
 * would. Nothing is checked, and no connector is called, until one of them is asked for.
 */
public final class DelegatedTable {

    private final Connector connector;
    private final TableContext context;
    private final List<String> key;

    private DelegatedTable(Connector connector, TableContext context, List<String> key) {
        this.connector = connector;
        this.context = context;
        this.key = List.copyOf(key);
    }

    /** Whether the table has any option that starts with the prefix. */
    public static boolean isConfigured(DynamicTableFactory.Context owner, String prefix) {
        return owner.getCatalogTable().getOptions().keySet().stream()
                .anyMatch(option -> option.startsWith(prefix));
    }

    /**
     * The table that the owner's options describe under a prefix.
     *
     * @param prefix with its dot, such as {@code target.}
     * @param key the primary key, or nothing for a table without one
     * @throws ValidationException if the options name no connector
     */
    public static DelegatedTable fromOptions(
            DynamicTableFactory.Context owner,
            String prefix,
            RowType rowType,
            List<String> key,
            List<String> partitionKeys) {
        Map<String, String> options =
                TableContext.withoutPrefix(owner.getCatalogTable().getOptions(), prefix);
        Connector connector = Connector.named(options, prefix, owner.getClassLoader());
        // Plain Kafka has no use for a primary key, and refuses one with most formats.
        List<String> declaredKey = connector.is(Connector.KAFKA) ? List.of() : key;
        TableContext context =
                new TableContext(
                        owner.getObjectIdentifier(),
                        TableContext.describe(rowType, declaredKey, partitionKeys, options),
                        TableContext.withoutPrefix(owner.getEnrichmentOptions(), prefix),
                        owner.getConfiguration(),
                        owner.getClassLoader(),
                        owner.isTemporary());
        return new DelegatedTable(connector, context, key);
    }

    /**
     * An existing table of any catalog. Its rows are its physical columns.
     *
     * @param catalogFactory what {@code Catalog.getFactory()} gives; null for a temporary table
     */
    public static DelegatedTable fromCatalog(
            ObjectIdentifier identifier,
            ResolvedCatalogTable table,
            @Nullable Factory catalogFactory,
            ReadableConfig configuration,
            ClassLoader classLoader) {
        Connector connector =
                catalogFactory instanceof DynamicTableFactory factory
                        ? Connector.ofCatalog(factory)
                        : Connector.named(table.getOptions(), "", classLoader);
        List<String> key =
                table.getResolvedSchema()
                        .getPrimaryKey()
                        .map(UniqueConstraint::getColumns)
                        .orElse(List.of());
        return new DelegatedTable(
                connector,
                new TableContext(identifier, table, Map.of(), configuration, classLoader, false),
                key);
    }

    /** The connector's identifier, which is safe to show in plans and logs. */
    public String connector() {
        return connector.name();
    }

    /** Whether this is a JDBC table, where an upsert leaves the columns it does not name alone. */
    public boolean isJdbc() {
        return connector.is(Connector.JDBC);
    }

    /** The physical columns. */
    public RowType rowType() {
        return context.rowType();
    }

    /**
     * Creates the connector's sink. A table with a key is asked for upserts, any other for inserts.
     *
     * @throws ValidationException if the options are wrong, or the table would merge rows again
     */
    public DelegatedSink sink() {
        if (connector.is(Connector.PAIMON) && !key.isEmpty()) {
            PaimonTable.requireDeduplicate(connector, context);
        }
        return new DelegatedSink(connector, context, key);
    }

    /** Creates the connector's scan, with its options as they are given. */
    public DelegatedScan scan() {
        return new DelegatedScan(connector, context);
    }

    /** Finds out whether, and how, the rows that are in the table now can be read to an end. */
    public TargetScan preload() {
        ChangelogMode mode = sink().changelogMode();
        if (!mode.contains(RowKind.UPDATE_AFTER) || mode.contains(RowKind.UPDATE_BEFORE)) {
            return cannotPreload("does not take upserts");
        }
        if (connector.sourceFactory() == null) {
            return cannotPreload("cannot be read");
        }
        TableContext reading = ScanOptions.forPreload(connector, context);
        if (!(connector.createSource(reading) instanceof ScanTableSource source)) {
            return cannotPreload("cannot be scanned");
        }
        DelegatedScan scan = new DelegatedScan(connector, reading, source, rowType(), null);
        return scan.isBounded()
                ? new TargetScan.Possible(connector, context, scan)
                : cannotPreload("cannot be read to an end");
    }

    private TargetScan cannotPreload(String fault) {
        return new TargetScan.Impossible("connector '" + connector.name() + "' " + fault);
    }

    /**
     * The source for a {@code SELECT} from the owner, with the connector's lookups and push-downs.
     *
     * @param ownerType the owner's physical columns; those that this table lacks read as NULL
     */
    public DynamicTableSource select(RowType ownerType) {
        TableContext reading = ScanOptions.forSelect(connector, context);
        if (ownerType.getFieldNames().equals(rowType().getFieldNames())) {
            return connector.createSource(reading);
        }
        return PaddedTableSource.of(new DelegatedScan(connector, reading), ownerType);
    }
}
