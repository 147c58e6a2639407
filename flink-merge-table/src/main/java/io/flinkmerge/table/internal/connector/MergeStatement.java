package io.flinkmerge.table.internal.connector;

import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.clause.BoundStatement;
import io.flinkmerge.table.internal.clause.ParsedStatement;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.internal.StatementSetImpl;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.catalog.DefaultCatalogTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns a MERGE statement into an INSERT of its source into an anonymous merge table. That table
 * carries the resolved statement to the connector's factory, so nothing has to be registered.
 *
 * <p>Uses Flink's internal API: an environment's parser, the operation of an INSERT, a statement
 * set's list of those, and the catalog's classes for tables.
 */
public final class MergeStatement {

    /** Marks the anonymous table even in a compiled plan, which keeps only schema and options. */
    private static final String MARKER = "merge.statement";

    private MergeStatement() {}

    /** Whether the text begins with MERGE, after any comments. */
    public static boolean isMerge(String statement) {
        return ParsedStatement.isMerge(statement);
    }

    public static void addTo(StatementSet set, TableEnvironment environment, String statement) {
        Parser parser = ((TableEnvironmentInternal) environment).getParser();
        ((StatementSetImpl<?>) set).getOperations().add(toInsert(parser, statement));
    }

    /**
     * The operation that runs a statement, as the parser would return it for an INSERT.
     *
     * @param parser Flink's own, of the session whose tables and functions the statement uses
     */
    public static SinkModifyOperation toInsert(Parser parser, String statement) {
        ParsedStatement parsed = new ParsedStatement(parser, statement);
        StatementTarget target = StatementTarget.of(parsed);
        BoundStatement bound = parsed.bind(target.columns());
        ResolvedSchema schema = unconstrained(bound.source().getResolvedSchema());
        ContextResolvedTable table =
                ContextResolvedTable.anonymous(
                        "merge_into_" + parsed.target().getIdentifier().getObjectName(),
                        new ResolvedCatalogTable(new Carrier(schema, target, bound), schema));
        return new SinkModifyOperation(table, bound.source());
    }

    /** The statement's sink, if the table that a factory is asked for stands for a statement. */
    static Optional<DynamicTableSink> sinkFor(DynamicTableFactory.Context context) {
        ResolvedCatalogTable table = context.getCatalogTable();
        if (table.getOrigin() instanceof Carrier carrier) {
            return Optional.of(carrier.target.createSink(carrier.statement, context));
        } else if (table.getOptions().containsKey(MARKER)) {
            throw new ValidationException(
                    "A MERGE cannot run from a compiled plan, which does not hold its clauses. Run"
                            + " the statement itself, or INSERT into a table with 'merge.when'.");
        }
        return Optional.empty();
    }

    /** What the factory would be told for an INSERT into the given table. */
    static DynamicTableFactory.Context contextOf(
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

    /** Leaves Flink no NOT NULL and no length to enforce, by dropping rows or by cutting them. */
    private static ResolvedSchema unconstrained(ResolvedSchema source) {
        List<DataType> types = new ArrayList<>();
        for (DataType type : source.getColumnDataTypes()) {
            if (type.getLogicalType().is(LogicalTypeFamily.CHARACTER_STRING)) {
                types.add(DataTypes.STRING());
            } else if (type.getLogicalType().is(LogicalTypeFamily.BINARY_STRING)) {
                types.add(DataTypes.BYTES());
            } else {
                types.add(type.nullable());
            }
        }
        return ResolvedSchema.physical(source.getColumnNames(), types);
    }

    private static final class Carrier extends DefaultCatalogTable {

        private final StatementTarget target;
        private final BoundStatement statement;

        Carrier(ResolvedSchema schema, StatementTarget target, BoundStatement statement) {
            super(
                    Schema.newBuilder().fromResolvedSchema(schema).build(),
                    null,
                    List.of(),
                    Map.of(FactoryUtil.CONNECTOR.key(), MergeOptions.IDENTIFIER, MARKER, "true"));
            this.target = target;
            this.statement = statement;
        }
    }
}
