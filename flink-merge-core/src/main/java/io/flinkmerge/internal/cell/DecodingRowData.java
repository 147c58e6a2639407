package io.flinkmerge.internal.cell;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.variant.Variant;

/** The getters of {@link RowData} that Flink 1.20 lacks. Its build replaces this class. */
abstract class DecodingRowData implements RowData {

    abstract Object decode(int pos);

    @Override
    public Variant getVariant(int pos) {
        return (Variant) decode(pos);
    }
}
