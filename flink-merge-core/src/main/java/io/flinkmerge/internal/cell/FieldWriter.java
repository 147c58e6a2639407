package io.flinkmerge.internal.cell;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.jspecify.annotations.Nullable;

/** Writes one field of a row as a cell. */
public final class FieldWriter {

    private final int position;
    private final LogicalTypeRoot root;
    private final RowData.FieldGetter getter;
    private final CellCodec codec;

    public FieldWriter(LogicalType type, int position) {
        this.position = position;
        this.root = type.getTypeRoot();
        this.getter = RowData.createFieldGetter(type, position);
        this.codec = CellCodec.of(type);
    }

    /** The commonest types are spared a box and three calls that the compiler cannot inline. */
    public void write(RowData row, CellWriter out) {
        if (row.isNullAt(position)) {
            out.writeNull();
        } else if (root == LogicalTypeRoot.VARCHAR) {
            ScalarCodecs.writeString(row.getString(position), out);
        } else if (root == LogicalTypeRoot.BIGINT) {
            out.writeLong(row.getLong(position));
        } else if (root == LogicalTypeRoot.INTEGER) {
            out.writeLong(row.getInt(position));
        } else {
            codec.write(getter.getFieldOrNull(row), out);
        }
    }

    /** The field as a cell of its own. */
    public @Nullable Cell toCell(RowData row) {
        Object value = getter.getFieldOrNull(row);
        return value == null ? null : codec.toCell(value);
    }
}
