package io.flinkmerge.table.internal.delegate;

import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

import java.util.List;

/** Picks columns from rows by name. A name that the input lacks gives NULL. */
public final class RowMapping implements MapFunction<RowData, RowData> {

    private static final long serialVersionUID = 1L;

    private final RowData.FieldGetter[] getters;

    public RowMapping(RowType input, List<String> columns) {
        this.getters =
                columns.stream()
                        .map(name -> getter(input, name))
                        .toArray(RowData.FieldGetter[]::new);
    }

    private static RowData.FieldGetter getter(RowType input, String column) {
        int position = input.getFieldIndex(column);
        if (position < 0) {
            return row -> null;
        }
        // A delete may hold its key alone, whatever the other columns' types say.
        return RowData.createFieldGetter(input.getTypeAt(position).copy(true), position);
    }

    @Override
    public RowData map(RowData row) {
        GenericRowData mapped = new GenericRowData(row.getRowKind(), getters.length);
        for (int i = 0; i < getters.length; i++) {
            mapped.setField(i, getters[i].getFieldOrNull(row));
        }
        return mapped;
    }
}
