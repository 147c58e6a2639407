package io.flinkmerge.internal.cell;

import org.apache.flink.table.data.RowData;

/** On Flink 1.20, {@link RowData} has no getter for VARIANT. */
abstract class DecodingRowData implements RowData {

    abstract Object decode(int pos);
}
