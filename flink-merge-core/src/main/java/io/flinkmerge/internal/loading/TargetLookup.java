package io.flinkmerge.internal.loading;

import io.flinkmerge.internal.output.OutputSpec.Conversion;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.lookup.RowLookup;

import org.apache.flink.table.data.RowData;

import java.io.Serializable;

/** A lookup, with the conversions of its keys and of its rows. */
public record TargetLookup<K, T>(RowLookup<K, T> lookup, Conversion<K> keys, EventReader<T> rows)
        implements Serializable {

    /** For a table, whose rows have the written columns. A key is a {@code GenericRowData}. */
    public static TargetLookup<RowData, RowData> forTable(RowLookup<RowData, RowData> lookup) {
        return new TargetLookup<>(
                lookup, classLoader -> key -> key, EventReader.ofWrittenColumns());
    }
}
