package io.flinkmerge.internal.spec;

import java.io.Serializable;
import java.util.List;

/**
 * Columns that one producer writes.
 *
 * @param comparisonColumns the family's own version; if empty it follows the table's
 */
public record Family(String name, List<String> columns, List<String> comparisonColumns)
        implements Serializable {}
