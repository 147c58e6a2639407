package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.table.internal.clause.bind.BoundExpression.ColumnRef;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A MERGE statement whose names and types are resolved.
 *
 * @param identity the key and the comparison columns of an event, as computed from a source row
 * @param residual the conditions of ON beside the equalities of the key
 */
public record BoundStatement(
        TargetColumns target,
        Map<String, BoundExpression> identity,
        List<BoundExpression> residual,
        List<BoundClause> clauses) {

    /** The source columns that an event must carry, because the clauses or ON read them. */
    public List<ColumnRef> carriedColumns() {
        return sourceColumns(Stream.empty());
    }

    /** The source columns that the statement reads at all. */
    public List<ColumnRef> selectedColumns() {
        return sourceColumns(identity.values().stream());
    }

    private List<ColumnRef> sourceColumns(Stream<BoundExpression> first) {
        return Stream.of(
                        first,
                        residual.stream(),
                        clauses.stream().flatMap(BoundClause::expressions))
                .flatMap(expressions -> expressions.flatMap(BoundExpression::columns))
                .filter(column -> column.role() == Side.Role.SOURCE)
                .distinct()
                .toList();
    }
}
