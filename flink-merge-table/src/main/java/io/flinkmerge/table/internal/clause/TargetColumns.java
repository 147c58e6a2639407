package io.flinkmerge.table.internal.clause;

import org.apache.flink.table.types.logical.RowType;

import java.util.List;

/**
 * What a MERGE statement must know about its target.
 *
 * @param columns those that a row has
 * @param key the primary key together with the partition columns
 * @param comparison a merge table's comparison columns
 * @param hasStrategies whether it is a merge table
 */
public record TargetColumns(
        RowType columns, List<String> key, List<String> comparison, boolean hasStrategies) {}
