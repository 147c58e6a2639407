package io.flinkmerge.table.internal.clause;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseExpression;
import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.table.internal.clause.SourceRowMapper.Field;

import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.RowType.RowField;
import org.apache.flink.table.types.logical.VarCharType;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A MERGE statement as a merge: a query, a way to turn its rows into events, and clauses.
 *
 * <p>An event has the target's columns, of which only the key and the comparison columns are set.
 * After them come, as columns of events only, the source columns that the clauses read, and last
 * the reason why a source row has no key, if it has none.
 */
public final class BoundStatement {

    private static final String KEY_ERROR = "merge.key-error";

    private final TargetColumns target;
    private final Map<String, Formula> derived;
    private final List<Formula> residual;
    private final List<BoundClause> clauses;
    private final List<Input.Column> carried;
    private final List<Input.Column> selected;
    private final QueryOperation source;

    /**
     * @param derived the key and comparison columns, as computed from a source row
     * @param select gives the source query, narrowed to some columns
     */
    BoundStatement(
            TargetColumns target,
            Map<String, Formula> derived,
            List<Formula> residual,
            List<BoundClause> clauses,
            Function<List<Input.Column>, QueryOperation> select) {
        this.target = target;
        this.derived = derived;
        this.residual = residual;
        this.clauses = clauses;
        List<Formula> afterShuffle =
                Stream.concat(residual.stream(), clauses.stream().flatMap(BoundClause::formulas))
                        .toList();
        this.carried = sourceColumns(afterShuffle.stream());
        this.selected =
                sourceColumns(Stream.concat(derived.values().stream(), afterShuffle.stream()));
        this.source = select.apply(selected);
    }

    private static List<Input.Column> sourceColumns(Stream<Formula> formulas) {
        return formulas.flatMap(formula -> formula.inputs().stream())
                .filter(Input.Column.class::isInstance)
                .map(Input.Column.class::cast)
                .filter(column -> column.role() == Side.Role.SOURCE)
                .distinct()
                .toList();
    }

    /** The source, with only the columns that the statement reads. */
    public QueryOperation source() {
        return source;
    }

    /** The schema of the merge. Any column may be NULL in an event; the clauses see to NOT NULL. */
    public RowType eventType() {
        List<RowField> fields = new ArrayList<>();
        for (RowField field : target.columns().getFields()) {
            fields.add(new RowField(field.getName(), field.getType().copy(true)));
        }
        fields.addAll(asFields(carried));
        fields.add(new RowField(KEY_ERROR, VarCharType.STRING_TYPE));
        return new RowType(false, fields);
    }

    /** The specification of a merge, and the function that turns source rows into its events. */
    public record Compiled(CheckedSpec spec, MapFunction<RowData, RowData> toEvent) {}

    /**
     * Generates the code.
     *
     * @param builder for {@link #eventType()}, with all but the clauses and event columns set
     */
    public Compiled compile(
            MergeSpecBuilder builder, ReadableConfig session, ClassLoader classLoader) {
        FormulaCompiler compiler = new FormulaCompiler(session, classLoader);
        RowType eventType = eventType();
        List<String> names = eventType.getFieldNames();
        builder.eventColumns(
                names.subList(target.columns().getFieldCount(), names.size())
                        .toArray(String[]::new));
        builder.asStatement(
                residual.isEmpty()
                        ? null
                        : new All(residual.stream().map(compiler::compile).toList()));
        clauses.forEach(clause -> builder.when(requiringKey(clause.compile(compiler))));
        CheckedSpec spec = builder.build().checked();

        List<Field> fields = new ArrayList<>();
        derived.forEach(
                (column, formula) ->
                        fields.add(
                                new Field(
                                        column,
                                        compiler.compile(formula),
                                        formula.type(),
                                        target.key().contains(column))));
        RowType sourceType = new RowType(false, asFields(selected));
        return new Compiled(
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

    private static List<RowField> asFields(List<Input.Column> columns) {
        return columns.stream().map(column -> new RowField(column.name(), column.type())).toList();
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
