package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.table.internal.clause.bind.BoundExpression.ColumnRef;
import io.flinkmerge.table.internal.clause.bind.ClauseBinder.Star;
import io.flinkmerge.table.internal.clause.parse.ClauseText;
import io.flinkmerge.table.internal.clause.parse.Fragment;
import io.flinkmerge.table.internal.clause.parse.Lexer;
import io.flinkmerge.table.internal.clause.parse.StatementText;
import io.flinkmerge.table.internal.clause.parse.StatementText.Relation;
import io.flinkmerge.table.internal.flink.Operations;
import io.flinkmerge.table.internal.flink.Operations.InsertTarget;

import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.delegation.Parser;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Resolves a MERGE statement. All it needs of the user's session is the parser, which knows the
 * session's tables and functions. Mistakes are refused with their line and column.
 */
public final class StatementBinder {

    private final Parser parser;
    private final StatementText text;
    private final InsertTarget target;

    /** Finds the statement's target. */
    public StatementBinder(Parser parser, StatementText text) {
        this.parser = parser;
        this.text = text;
        // The parser resolves the name and the hint of an INSERT's table without checking its rows.
        this.target =
                Operations.targetOf(
                        parse("the target", "INSERT INTO ", text.target(), " SELECT 1"));
    }

    public InsertTarget target() {
        return target;
    }

    /** The refusal of a target, given what is wrong with it and the remedy. */
    public ValidationException invalidTarget(String problem) {
        return text.target()
                .text()
                .error("the target " + target.identifier().asSummaryString() + " " + problem);
    }

    public boolean sourceHas(String column) {
        return select("*").getResolvedSchema().getColumn(column).isPresent();
    }

    /** Resolves the source, ON and the clauses. */
    public BoundStatement bind(TargetColumns columns) {
        Scope scope = scope(columns);
        ExpressionBinder binder = new ExpressionBinder(parser);
        // First as a whole, so that a wrong name is not reported as a key that ON leaves out.
        binder.condition(scope, text.on());
        JoinCondition on = JoinCondition.of(text.on(), scope, columns.key());

        Map<String, String> sources = scope.sourcesByName();
        List<String> comparison = new ArrayList<>(columns.comparison());
        columns.familyComparison().stream().filter(sources::containsKey).forEach(comparison::add);
        Star star = columns.hasStrategies() ? Star.MERGES : Star.COPIES;
        List<BoundClause> clauses =
                new ClauseBinder(binder, scope, on.keySources(), comparison, star)
                        .bind(text.clauses());

        Map<String, BoundExpression> identity = new LinkedHashMap<>();
        on.keySources().forEach((key, source) -> identity.put(key, binder.key(scope, source, key)));
        Fragment source = text.source().text();
        for (String column : comparison) {
            String from = sources.get(column);
            if (from == null) {
                String problem =
                        "the target orders its events by '%s' ('merge.comparison-columns'), and the"
                                + " source has no column of that name. Select one AS %1$s inside USING (...).";
                throw source.error(problem.formatted(column));
            }
            identity.put(column, binder.copy(scope, source, from, column));
        }
        List<BoundExpression> residual =
                on.residual().stream().map(part -> binder.condition(scope, part)).toList();

        BoundStatement bound = new BoundStatement(columns, identity, residual, clauses);
        if (text.clauses().stream().anyMatch(ClauseText::hasStar)) {
            refuseLeftovers(scope, bound);
        }
        return bound;
    }

    /** The source, with only the columns that the statement reads. */
    public QueryOperation source(BoundStatement bound) {
        int prefix = sourcePrefix(bound.target()).length();
        List<String> items = new ArrayList<>();
        for (ColumnRef column : bound.selectedColumns()) {
            String name = Lexer.quote(column.name().substring(prefix));
            // The cast ends a time attribute, of which a sink takes only one.
            items.add(
                    column.type().is(LogicalTypeFamily.TIMESTAMP)
                            ? "CAST(%s AS %s) AS %1$s"
                                    .formatted(name, column.type().asSerializableString())
                            : name);
        }
        return select(items.isEmpty() ? "TRUE" : String.join(", ", items));
    }

    /** A name that is misspelt shows as a column that is left over on each side. */
    private void refuseLeftovers(Scope scope, BoundStatement bound) {
        Side source = scope.source();
        Set<String> read =
                bound.selectedColumns().stream().map(ColumnRef::name).collect(Collectors.toSet());
        List<String> unused = new ArrayList<>(source.columns().getFieldNames());
        unused.removeIf(name -> read.contains(source.prefix() + name));
        Set<String> assigned = new HashSet<>(bound.target().key());
        assigned.addAll(scope.sourcesByName().keySet());
        if (assigned.containsAll(scope.target().columns().getFieldNames())) {
            unused.clear();
        }
        scope.sourcesByName()
                .forEach(
                        (to, from) ->
                                FieldMatching.unusedFields(
                                                from,
                                                source.typeOf(from),
                                                scope.target().typeOf(to))
                                        .forEach(unused::add));
        if (!unused.isEmpty()) {
            throw text.source()
                    .text()
                    .error(
                            ("* would leave these source columns unused, and some of the target's unfilled: %s. Inside USING (...), give"
                                            + " each the target's name with AS, or leave it out.")
                                    .formatted(String.join(", ", unused)));
        }
    }

    private Scope scope(TargetColumns columns) {
        List<String> sourceName = text.source().name();
        List<String> targetName = text.target().name();
        if (!sourceName.isEmpty() && last(sourceName).equals(last(targetName))) {
            throw text.source()
                    .text()
                    .error(
                            "the source and the target have the same name. Give them different aliases.");
        }
        RowType source =
                (RowType) select("*").getResolvedSchema().toSourceRowDataType().getLogicalType();
        return Scope.ofJoin(
                new Side(Side.Role.SOURCE, sourceName, source, sourcePrefix(columns), Map.of()),
                new Side(Side.Role.TARGET, targetName, columns.columns(), "", columns.computed()));
    }

    private static String last(List<String> names) {
        return names.get(names.size() - 1);
    }

    /** Keeps the source's columns apart from the target's in an event. Savepoints hold it. */
    private static String sourcePrefix(TargetColumns target) {
        List<String> names = target.columns().getFieldNames();
        return Stream.iterate("source.", prefix -> "_" + prefix)
                .filter(prefix -> names.stream().noneMatch(name -> name.startsWith(prefix)))
                .findFirst()
                .orElseThrow();
    }

    private QueryOperation select(String items) {
        String with = text.with().isEmpty() ? "" : text.with().paddedAfter("") + text.with() + " ";
        return (QueryOperation)
                parse("the source", with + "SELECT " + items + " FROM ", text.source(), "");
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
