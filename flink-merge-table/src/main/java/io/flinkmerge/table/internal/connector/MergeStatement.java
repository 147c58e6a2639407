package io.flinkmerge.table.internal.connector;

import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.clause.bind.BoundStatement;
import io.flinkmerge.table.internal.clause.bind.StatementBinder;
import io.flinkmerge.table.internal.clause.parse.MergeParser;
import io.flinkmerge.table.internal.flink.Operations;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns a MERGE statement into an INSERT of its source into an anonymous merge table. That table
 * carries the resolved statement to the connector's factory, so nothing has to be registered.
 */
public final class MergeStatement {

    /** Marks the anonymous table even in a compiled plan, which keeps only schema and options. */
    private static final String MARKER = "merge.statement";

    private MergeStatement() {}

    public static void addTo(StatementSet set, TableEnvironment environment, String statement) {
        StatementBinder binder =
                new StatementBinder(
                        Operations.parserOf(environment), MergeParser.statement(statement));
        StatementTarget target = StatementTarget.of(binder);
        BoundStatement bound = binder.bind(target.columns());
        QueryOperation source = binder.source(bound);
        Operations.addAnonymousInsert(
                set,
                "merge_into_" + binder.target().identifier().getObjectName(),
                unconstrained(source.getResolvedSchema()),
                Map.of(FactoryUtil.CONNECTOR.key(), MergeOptions.IDENTIFIER, MARKER, "true"),
                new Attachment(target, bound),
                source);
    }

    /** The statement's sink, if the table that a factory is asked for stands for a statement. */
    static Optional<DynamicTableSink> sinkFor(DynamicTableFactory.Context context) {
        ResolvedCatalogTable table = context.getCatalogTable();
        if (Operations.attachmentOf(table).orElse(null) instanceof Attachment attached) {
            return Optional.of(attached.target().createSink(attached.statement(), context));
        } else if (table.getOptions().containsKey(MARKER)) {
            throw new ValidationException(
                    "A MERGE cannot run from a compiled plan, which does not hold its clauses. Run"
                            + " the statement itself, or INSERT into a table with 'merge.when'.");
        }
        return Optional.empty();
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

    private record Attachment(StatementTarget target, BoundStatement statement) {}
}
