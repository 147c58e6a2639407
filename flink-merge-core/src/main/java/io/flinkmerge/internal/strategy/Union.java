package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellOrder;
import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * UNION keeps the distinct elements of both arrays. It is not safe to replay, because a first value
 * stays as it was sent, and a second merge would sort it.
 */
record Union() implements Strategy {

    static final Definition DEFINITION = Definition.withoutArguments(new Union(), "collect");

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        return type.is(LogicalTypeRoot.ARRAY) ? null : "an ARRAY";
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        LogicalType element = ((ArrayType) column.type()).getElementType();
        boolean sorted = StoredTypes.hasOrder(element);
        Comparator<@Nullable Cell> order =
                Comparator.nullsFirst(sorted ? CellOrder.of(element) : Cell.BYTE_ORDER);
        return Combiner.merger(
                column,
                (stored, incoming, out) -> {
                    List<@Nullable Cell> all = stored.children();
                    all.addAll(incoming.children());
                    if (sorted) {
                        all.sort(order);
                    }
                    Set<@Nullable Cell> seen = new TreeSet<>(order);
                    out.writeNested(all.stream().filter(seen::add).toList());
                });
    }

    @Override
    public Optional<VersionRule> versionRule() {
        return Optional.of(new VersionRule.Distinct());
    }

    @Override
    public String toString() {
        return "UNION";
    }
}
