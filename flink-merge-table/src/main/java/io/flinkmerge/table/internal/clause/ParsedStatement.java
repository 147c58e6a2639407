package io.flinkmerge.table.internal.clause;

import io.flinkmerge.table.internal.clause.ClauseBinder.Star;
import io.flinkmerge.table.internal.clause.StatementText.Relation;

import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.catalog.ContextResolvedTable;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.utils.EncodingUtils;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A MERGE statement whose target has been looked up. All it needs of the user's session is the
 * parser, which knows the session's tables and functions.
 *
 * <p>Uses Flink's internal API: the operations that the parser returns.
 */
public final class ParsedStatement {

    private static final String SUBJECT = "MERGE statement";

    private final Parser parser;
    private final StatementText text;
    private final SinkModifyOperation lookup;

    /**
     * Splits the statement and finds its target.
     *
     * @throws ValidationException with the line and column of the mistake
     */
    public ParsedStatement(Parser parser, String statement) {
        this.parser = parser;
        this.text = Splitter.statement(new SqlText(SUBJECT, statement));
        // The parser resolves the name and the hint of an INSERT's table without checking its rows.
        this.lookup =
                (SinkModifyOperation)
                        parse("the target", "INSERT INTO ", text.target(), " SELECT 1");
    }

    /** Whether the text begins with MERGE, after any comments. */
    public static boolean isMerge(String statement) {
        return Lexer.startsWith(new SqlText("statement", statement), "MERGE");
    }

    public ContextResolvedTable target() {
        return lookup.getContextResolvedTable();
    }

    /** The options of the target's {@code OPTIONS} hint. */
    public Map<String, String> targetHints() {
        return lookup.getDynamicOptions();
    }

    /** The refusal of a target, given what is wrong with it and the remedy. */
    public ValidationException invalidTarget(String problem) {
        return text.target()
                .text()
                .error("the target " + target().getIdentifier().asSummaryString() + " " + problem);
    }

    /**
     * Resolves the source, ON and the clauses.
     *
     * @throws ValidationException with the line and column of the mistake
     */
    public BoundStatement bind(TargetColumns target) {
        Scope scope = scope(target);
        FormulaResolver resolver = new FormulaResolver(parser);
        // First as a whole, so that a wrong name is not reported as a key that ON leaves out.
        resolver.condition(scope, text.on());
        JoinCondition on = JoinCondition.of(text.on(), scope, target.key());
        Star star = target.hasStrategies() ? Star.MERGES : Star.COPIES;
        List<BoundClause> clauses =
                new ClauseBinder(resolver, scope, on.keySources(), target.comparison(), star)
                        .bind(text.clauses());

        Map<String, Formula> derived = new LinkedHashMap<>();
        on.keySources()
                .forEach((key, source) -> derived.put(key, resolver.key(scope, source, key)));
        for (String column : target.comparison()) {
            if (!scope.source().has(column)) {
                throw text.source()
                        .text()
                        .error(
                                ("the target orders its events by '%s'"
                                                + " ('merge.comparison-columns'), and the source has no"
                                                + " column of that name. Select one AS %1$s inside USING"
                                                + " (...).")
                                        .formatted(column));
            }
            derived.put(column, resolver.sameNamed(scope, text.source().text(), column));
        }
        List<Formula> residual =
                on.residual().stream().map(part -> resolver.condition(scope, part)).toList();
        return new BoundStatement(
                target, derived, residual, clauses, read -> select(scope.source(), read));
    }

    private Scope scope(TargetColumns target) {
        List<String> sourceName = text.source().name();
        List<String> targetName = text.target().name();
        if (!sourceName.isEmpty()
                && sourceName
                        .get(sourceName.size() - 1)
                        .equals(targetName.get(targetName.size() - 1))) {
            throw text.source()
                    .text()
                    .error(
                            "the source and the target have the same name. Give them"
                                    + " different aliases.");
        }
        RowType sourceColumns =
                (RowType) query("*").getResolvedSchema().toSourceRowDataType().getLogicalType();
        return Scope.ofJoin(
                new Side(
                        Side.Role.SOURCE,
                        sourceName,
                        sourceColumns,
                        prefixUnusedIn(target.columns())),
                new Side(Side.Role.TARGET, targetName, target.columns(), ""));
    }

    private static String prefixUnusedIn(RowType target) {
        return Stream.iterate("source.", prefix -> "_" + prefix)
                .filter(
                        prefix ->
                                target.getFieldNames().stream()
                                        .noneMatch(name -> name.startsWith(prefix)))
                .findFirst()
                .orElseThrow();
    }

    private QueryOperation select(Side source, List<Input.Column> columns) {
        List<String> items = new ArrayList<>();
        for (Input.Column column : columns) {
            String name =
                    EncodingUtils.escapeIdentifier(
                            column.name().substring(source.prefix().length()));
            // The cast ends a time attribute, of which a sink takes only one.
            items.add(
                    column.type().is(LogicalTypeFamily.TIMESTAMP)
                            ? "CAST(%s AS %s) AS %1$s"
                                    .formatted(name, column.type().asSerializableString())
                            : name);
        }
        return query(items.isEmpty() ? "TRUE" : String.join(", ", items));
    }

    private QueryOperation query(String items) {
        return (QueryOperation)
                parse("the source", "SELECT " + items + " FROM ", text.source(), "");
    }

    private Operation parse(String part, String before, Relation relation, String after) {
        Fragment fragment = relation.text();
        try {
            return parser.parse(fragment.paddedAfter(before) + fragment + after).get(0);
        } catch (SqlParserException | ValidationException | TableException e) {
            throw FlinkErrors.in(part, fragment, e);
        }
    }
}
