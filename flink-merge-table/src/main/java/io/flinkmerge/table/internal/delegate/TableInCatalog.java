package io.flinkmerge.table.internal.delegate;

import io.flinkmerge.internal.types.Names;
import io.flinkmerge.table.internal.flink.CatalogTables;

import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.CatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.catalog.exceptions.TableNotExistException;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A table that options name in a catalog. A factory cannot see the session's catalogs, so this one
 * is opened anew from the options under {@code catalog.}. The others act as hints on the table.
 */
final class TableInCatalog {

    private static final String CATALOG = "catalog.";
    private static final String TABLE = "table";
    private static final String PART = "\\s*(`(?:[^`]|``)++`|[^.`\\s]+)\\s*";
    private static final Pattern NAME = Pattern.compile(PART + "\\." + PART + "\\." + PART);

    private final DynamicTableFactory.Context owner;
    private final String prefix;
    private final Map<String, String> options;
    private final ObjectIdentifier identifier;

    TableInCatalog(DynamicTableFactory.Context owner, String prefix, Map<String, String> options) {
        this.owner = owner;
        this.prefix = prefix;
        this.options = options;
        Matcher name = NAME.matcher(options.getOrDefault(TABLE, ""));
        if (!name.matches()) {
            throw invalid("it must be a full name, such as lake.shop.profiles.");
        }
        this.identifier =
                ObjectIdentifier.of(
                        Names.unquote(name.group(1), '`'),
                        Names.unquote(name.group(2), '`'),
                        Names.unquote(name.group(3), '`'));
    }

    static boolean isNamedBy(Map<String, String> options) {
        return !options.containsKey(FactoryUtil.CONNECTOR.key())
                && options.containsKey(CATALOG + "type");
    }

    /** The table, which must have the given columns and key. */
    DelegatedTable open(RowType rowType, List<String> key) {
        Map<String, String> catalogOptions = TableContext.withoutPrefix(options, CATALOG);
        Optional<Factory> factory;
        CatalogBaseTable found;
        try {
            Catalog catalog =
                    FactoryUtil.createCatalog(
                            identifier.getCatalogName(),
                            catalogOptions,
                            owner.getConfiguration(),
                            owner.getClassLoader());
            catalog.open();
            try {
                found = catalog.getTable(identifier.toObjectPath());
                factory = catalog.getFactory();
            } finally {
                catalog.close();
            }
        } catch (TableNotExistException e) {
            throw invalid("the catalog has no such table. Create it there first.");
        } catch (RuntimeException | LinkageError e) {
            Connector catalog =
                    new Connector(
                            catalogOptions.getOrDefault("type", ""), prefix + CATALOG, null, null);
            throw new ConnectorFailure(catalog, catalogOptions).explain(e);
        }
        if (!(found instanceof CatalogTable stored)) {
            throw invalid("that is a view. Name the table behind it.");
        }
        Connector connector =
                Connector.of(
                        stored.getOptions(), factory.orElse(null), prefix, owner.getClassLoader());
        ResolvedSchema schema =
                CatalogTables.describe(rowType, key, List.of(), Map.of()).getResolvedSchema();
        TableContext context =
                new TableContext(
                        identifier,
                        new ResolvedCatalogTable(stored, schema),
                        Map.of(),
                        owner.getConfiguration(),
                        owner.getClassLoader(),
                        false);
        return fit(new DelegatedTable(connector, context, key), stored.getUnresolvedSchema())
                .withOptions(this::addHints);
    }

    /** Rows are written by position, so the schemas must agree. */
    private DelegatedTable fit(DelegatedTable table, Schema stored) {
        List<String> columns = new ArrayList<>();
        List<String> notNull = new ArrayList<>();
        for (Schema.UnresolvedColumn column : stored.getColumns()) {
            if (column instanceof Schema.UnresolvedPhysicalColumn physical) {
                columns.add(column.getName());
                if (physical.getDataType() instanceof DataType type
                        && !type.getLogicalType().isNullable()) {
                    notNull.add(column.getName());
                }
            }
        }
        List<String> written = table.rowType().getFieldNames();
        List<String> key =
                stored.getPrimaryKey()
                        .map(Schema.UnresolvedPrimaryKey::getColumnNames)
                        .orElse(List.of());
        boolean fits =
                table.profile().keepsUnsentColumns()
                        ? columns.containsAll(written)
                        : columns.equals(written);
        if (!fits || (!table.key().isEmpty() && !Set.copyOf(key).equals(Set.copyOf(table.key())))) {
            throw invalid(
                    String.format(
                            "it has the columns %s with the key %s, and this table has %s with the key %s. Declare this one with LIKE %s (EXCLUDING OPTIONS).",
                            columns, key, written, table.key(), identifier.asSummaryString()));
        }
        return table.withNotNull(notNull);
    }

    private void addHints(Map<String, String> tableOptions) {
        options.forEach(
                (option, value) -> {
                    if (!option.equals(TABLE) && !option.startsWith(CATALOG)) {
                        tableOptions.put(option, value);
                    }
                });
    }

    private ValidationException invalid(String problem) {
        return new ValidationException(
                String.format(
                        "Option '%s' is '%s', but %s",
                        prefix + TABLE, options.getOrDefault(TABLE, ""), problem));
    }
}
