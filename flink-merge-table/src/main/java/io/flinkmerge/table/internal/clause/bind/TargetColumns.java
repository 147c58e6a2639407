package io.flinkmerge.table.internal.clause.bind;

import org.apache.flink.table.types.logical.RowType;

import java.util.List;
import java.util.Map;

/**
 * What a MERGE statement must know about its target.
 *
 * @param columns those that a row has
 * @param computed the SQL of each computed column, by name
 * @param key the primary key together with the partition columns
 * @param comparison a merge table's comparison columns, which the source must have
 * @param familyComparison the comparison columns of its families, which the source may have
 * @param hasStrategies whether it is a merge table
 */
public record TargetColumns(
        RowType columns,
        Map<String, String> computed,
        List<String> key,
        List<String> comparison,
        List<String> familyComparison,
        boolean hasStrategies) {}
