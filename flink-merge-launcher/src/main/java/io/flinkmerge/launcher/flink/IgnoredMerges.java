package io.flinkmerge.launcher.flink;

import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.clause.parse.Lexer;
import io.flinkmerge.table.internal.clause.parse.Token;

import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogBaseTable;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.apache.flink.table.operations.ddl.CreateTableOperation;

import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * Refuses statements that ask for a merge but that Flink would run without one, overwriting rows.
 * The connector cannot refuse them, since Flink never calls it.
 */
final class IgnoredMerges {
    private static final String REMEDY =
            " Declare a merge table over it, with CREATE TEMPORARY TABLE and 'connector' ="
                    + " 'merge'. docs/targets.md shows how, for a table in a catalog too.";

    /** The catalogs that bring a factory, and still honour a table's {@code connector} option. */
    private static final Pattern OPEN_FACTORIES =
            Pattern.compile("(org\\.apache\\.flink\\.connectors\\.hive|io\\.flinkmerge)\\..*");

    private IgnoredMerges() {}

    static void refuseIn(String sql, Supplier<TableEnvironmentInternal> environments) {
        // Parsing twice is too dear for every statement.
        List<Token> tokens = Lexer.tokenize(sql);
        boolean creates =
                tokens.size() > 1
                        && tokens.get(0).is("CREATE")
                        && tokens.get(1).is("TABLE")
                        && sql.contains("'merge'");
        if (!creates
                && tokens.stream()
                        .noneMatch(
                                token ->
                                        token.kind() == Token.Kind.HINT
                                                && token.value().contains("'merge."))) {
            return;
        }
        TableEnvironmentInternal environment = environments.get();
        for (Operation operation : environment.getParser().parse(sql)) {
            if (operation instanceof StatementSetOperation set) {
                set.getOperations().forEach(IgnoredMerges::refuseHints);
            } else if (operation instanceof CreateTableOperation create) {
                refuseInForeignCatalog(create, environment);
            } else {
                refuseHints(operation);
            }
        }
    }

    static void refuseHints(Operation operation) {
        if (operation instanceof SinkModifyOperation insert
                && !isMergeTable(insert.getContextResolvedTable().getTable())
                && insert.getDynamicOptions().keySet().stream()
                        .anyMatch(key -> key.startsWith("merge."))) {
            throw new ValidationException(
                    insert.getContextResolvedTable().getIdentifier().asSummaryString()
                            + " is no merge table, so an INSERT would ignore the 'merge.*' options of"
                            + " its hint and overwrite whole rows."
                            + REMEDY);
        }
    }

    private static void refuseInForeignCatalog(
            CreateTableOperation create, TableEnvironment environment) {
        ObjectIdentifier table = create.getTableIdentifier();
        boolean foreign =
                environment
                        .getCatalog(table.getCatalogName())
                        .flatMap(Catalog::getFactory)
                        .filter(
                                factory ->
                                        !OPEN_FACTORIES
                                                .matcher(factory.getClass().getName())
                                                .matches())
                        .isPresent();
        if (foreign && isMergeTable(create.getCatalogTable())) {
            throw new ValidationException(
                    "Catalog '%s' holds only tables of its own kind, so %s would never merge. Create it without the merge's options."
                                    .formatted(table.getCatalogName(), table.getObjectName())
                            + REMEDY);
        }
    }

    private static boolean isMergeTable(CatalogBaseTable table) {
        return MergeOptions.IDENTIFIER.equals(table.getOptions().get("connector"));
    }
}
