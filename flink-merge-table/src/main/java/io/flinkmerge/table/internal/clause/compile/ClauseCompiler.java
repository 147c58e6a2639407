package io.flinkmerge.table.internal.clause.compile;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.ClauseDefinition.Assignment;
import io.flinkmerge.table.internal.clause.bind.BoundClause;
import io.flinkmerge.table.internal.clause.bind.BoundClause.Value;
import io.flinkmerge.table.internal.clause.bind.BoundExpression;

import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Compiles bound clauses for one merge. */
public final class ClauseCompiler {

    private final ExpressionCompiler compiler;
    private final CheckedSpec table;

    /** The specification is that of the merge without its clauses. */
    public ClauseCompiler(ExpressionCompiler compiler, CheckedSpec table) {
        this.compiler = compiler;
        this.table = table;
    }

    public ClauseDefinition compile(BoundClause clause) {
        Map<String, List<Value>> byColumn = new LinkedHashMap<>();
        clause.values()
                .forEach(
                        value ->
                                byColumn.computeIfAbsent(value.column(), c -> new ArrayList<>())
                                        .add(value));
        StatementClock clock = compiler.newClock();
        BoundExpression condition = clause.condition();
        return new ClauseDefinition(
                clause.match(),
                condition == null ? null : compiler.compile(condition),
                clause.action(),
                byColumn.values().stream().map(values -> assignment(values, clock)).toList());
    }

    /** The values are one for a whole column, or any number for its fields. */
    private Assignment assignment(List<Value> values, StatementClock clock) {
        Value first = values.get(0);
        String column = first.column();
        List<ColumnValue.Part> parts =
                values.stream()
                        .map(
                                v ->
                                        new ColumnValue.Part(
                                                v.path(),
                                                compiler.compile(v.expression(), clock),
                                                v.expression().type(),
                                                v.type(),
                                                v.fields()))
                        .toList();
        // A strategy that builds on the stored value would count the kept fields twice.
        boolean accumulates =
                first.throughStrategy() && table.column(column).strategy().accumulates();
        boolean keepsOtherFields = table.column(column).type() instanceof RowType && !accumulates;
        return new Assignment(
                column, new ColumnValue(column, parts, keepsOtherFields), first.throughStrategy());
    }
}
