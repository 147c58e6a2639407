package io.flinkmerge.spec;

import org.apache.flink.annotation.Internal;

import java.io.Serializable;
import java.util.List;

/**
 * Columns that one producer writes.
 *
 * @param comparisonColumns the family's own version; if empty it follows the table's
 */
@Internal
public record Family(String name, List<String> columns, List<String> comparisonColumns)
        implements Serializable {}
