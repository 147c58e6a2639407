package io.flinkmerge.table.internal.flink;

import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.StatementSetImpl;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.DefaultCatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogBaseTable;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.Factory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.SinkModifyOperation;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads and makes the operations behind SQL statements, for which Flink has no public way. */
public final class Operations {

    /**
     * The table that an INSERT names.
     *
     * @param hints the options of its {@code OPTIONS} hint
     * @param catalogFactory the factory that its catalog brings, if it brings one
     */
    public record InsertTarget(
            ObjectIdentifier identifier,
            ResolvedCatalogBaseTable<?> table,
            Map<String, String> hints,
            @Nullable Factory catalogFactory) {}

    private Operations() {}

    /** The parser that knows an environment's tables and functions. */
    public static Parser parserOf(TableEnvironment environment) {
        return ((TableEnvironmentInternal) environment).getParser();
    }

    public static InsertTarget targetOf(Operation insert) {
        SinkModifyOperation operation = (SinkModifyOperation) insert;
        ContextResolvedTable table = operation.getContextResolvedTable();
        return new InsertTarget(
                table.getIdentifier(),
                table.getResolvedTable(),
                operation.getDynamicOptions(),
                table.getCatalog().flatMap(Catalog::getFactory).orElse(null));
    }

    /**
     * Adds an INSERT into a table that is registered nowhere.
     *
     * @param attachment what {@link #attachmentOf} will give the table's factory
     */
    public static void addAnonymousInsert(
            StatementSet set,
            String name,
            ResolvedSchema schema,
            Map<String, String> options,
            Object attachment,
            QueryOperation rows) {
        ResolvedCatalogTable table =
                new ResolvedCatalogTable(
                        new TableWithAttachment(schema, options, attachment), schema);
        ((StatementSetImpl<?>) set)
                .getOperations()
                .add(new SinkModifyOperation(ContextResolvedTable.anonymous(name, table), rows));
    }

    /** Empty for any other table, and for one that has been through a compiled plan. */
    public static Optional<Object> attachmentOf(ResolvedCatalogTable table) {
        return table.getOrigin() instanceof TableWithAttachment origin
                ? Optional.of(origin.attachment)
                : Optional.empty();
    }

    /** What a factory would be told, in the same session, for an INSERT into the given table. */
    public static DynamicTableFactory.Context contextOf(
            ObjectIdentifier identifier,
            ResolvedCatalogTable table,
            DynamicTableFactory.Context session) {
        return new FactoryUtil.DefaultDynamicTableContext(
                identifier,
                table,
                Map.of(),
                session.getConfiguration(),
                session.getClassLoader(),
                session.isTemporary());
    }

    private static final class TableWithAttachment extends DefaultCatalogTable {

        private final Object attachment;

        TableWithAttachment(ResolvedSchema schema, Map<String, String> options, Object attachment) {
            super(Schema.newBuilder().fromResolvedSchema(schema).build(), null, List.of(), options);
            this.attachment = attachment;
        }
    }
}
