package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.VersionRule;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Tells whether a row's values in some columns, compared in order, never decrease. A target that
 * orders its writes by those columns would otherwise drop merged rows.
 */
record GrowingColumns(CheckedSpec spec) implements Predicate<List<String>> {

    private static final Optional<VersionRule> MAXIMUM = Optional.of(new VersionRule.Extreme(true));

    @Override
    public boolean test(List<String> names) {
        List<String> comparison = spec.comparisonColumns().stream().map(Column::name).toList();
        if (Collections.indexOfSubList(comparison, names) == 0) {
            return true;
        }
        if (spec.isStatement()) {
            return spec.clauses().stream()
                    .filter(clause -> clause.action() == ClauseDefinition.Action.UPDATE)
                    .flatMap(clause -> clause.assignments().stream())
                    .noneMatch(assignment -> names.contains(assignment.column()));
        }
        return spec.columns().stream()
                .filter(column -> names.contains(column.name()))
                .allMatch(this::grows);
    }

    private boolean grows(Column column) {
        if (column.is(Column.Role.KEY) || column.is(Column.Role.FAMILY_COMPARISON)) {
            return true;
        }
        // A clause or a delete can take a maximum back.
        return spec.clauses().isEmpty()
                && spec.deleteColumn().isEmpty()
                && column.mergesBy(strategy -> strategy.versionRule().equals(MAXIMUM));
    }
}
