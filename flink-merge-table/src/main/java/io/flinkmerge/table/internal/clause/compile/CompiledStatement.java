package io.flinkmerge.table.internal.clause.compile;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseExpression;
import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;
import io.flinkmerge.table.internal.clause.bind.BoundExpression;
import io.flinkmerge.table.internal.clause.bind.BoundExpression.ColumnRef;
import io.flinkmerge.table.internal.clause.bind.BoundStatement;
import io.flinkmerge.table.internal.clause.bind.TargetColumns;
import io.flinkmerge.table.internal.clause.compile.SourceRowMapper.Field;

import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.RowType.RowField;
import org.apache.flink.table.types.logical.VarCharType;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A MERGE statement as a merge: its specification, and the function that turns source rows into its
 * events.
 *
 * <p>An event has the target's columns, of which only the key and the comparison columns are set.
 * After them come, as columns of events only, the source columns that the clauses read, and last
 * the reason why a source row has no key, if it has none.
 */
public record CompiledStatement(CheckedSpec spec, MapFunction<RowData, RowData> toEvent) {

    private static final String KEY_ERROR = "merge.key-error";

    /**
     * Generates the code.
     *
     * @param options reads the target's options for a type of events and its event-only columns
     */
    public static CompiledStatement of(
            BoundStatement statement,
            BiFunction<RowType, String[], CheckedSpec> options,
            ExpressionCompiler compiler) {
        TargetColumns target = statement.target();
        List<ColumnRef> carried = statement.carriedColumns();
        List<RowField> eventOnly = asFields(carried);
        eventOnly.add(new RowField(KEY_ERROR, VarCharType.STRING_TYPE));
        // Any column may be NULL in an event; the clauses see to NOT NULL.
        Stream<RowField> stored =
                target.columns().getFields().stream()
                        .map(field -> new RowField(field.getName(), field.getType().copy(true)));
        RowType eventType = new RowType(false, Stream.concat(stored, eventOnly.stream()).toList());

        CheckedSpec table =
                options.apply(
                        eventType,
                        eventOnly.stream().map(RowField::getName).toArray(String[]::new));
        ClauseCompiler clauses = new ClauseCompiler(compiler, table);
        ClauseExpression matchCondition =
                statement.residual().isEmpty()
                        ? null
                        : new All(statement.residual().stream().map(compiler::compile).toList());
        List<ClauseDefinition> compiled =
                statement.clauses().stream()
                        .map(clause -> requiringKey(clauses.compile(clause)))
                        .toList();
        CheckedSpec spec =
                table.with(
                        settings -> {
                            settings.statement = true;
                            settings.clauses = compiled;
                            settings.matchCondition = matchCondition;
                        });

        List<Field> fields = new ArrayList<>();
        for (Map.Entry<String, BoundExpression> entry : statement.identity().entrySet()) {
            BoundExpression value = entry.getValue();
            boolean isKey = target.key().contains(entry.getKey());
            fields.add(new Field(entry.getKey(), compiler.compile(value), value.type(), isKey));
        }
        RowType sourceType = new RowType(false, asFields(statement.selectedColumns()));
        return new CompiledStatement(
                spec,
                new SourceRowMapper(sourceType, eventType, fields, carried, spec.errorPolicy()));
    }

    private static ClauseDefinition requiringKey(ClauseDefinition clause) {
        if (clause.action() != Action.INSERT) {
            return clause;
        }
        ClauseExpression condition = SourceRowMapper.requiringKey(clause.condition());
        return new ClauseDefinition(
                clause.match(), condition, clause.action(), clause.assignments());
    }

    private static List<RowField> asFields(List<ColumnRef> columns) {
        return columns.stream()
                .map(column -> new RowField(column.name(), column.type()))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private record All(List<ClauseExpression> conditions) implements ClauseExpression {

        @Override
        public Evaluator open(RowType schema, FunctionContext context) throws Exception {
            List<Evaluator> tests = new ArrayList<>();
            for (ClauseExpression condition : conditions) {
                tests.add(condition.open(schema, context));
            }
            return (event, row) -> {
                for (Evaluator test : tests) {
                    if (!Objects.equals(test.evaluate(event, row), true)) {
                        return false;
                    }
                }
                return true;
            };
        }
    }
}
