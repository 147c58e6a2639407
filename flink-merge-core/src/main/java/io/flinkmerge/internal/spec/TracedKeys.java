package io.flinkmerge.internal.spec;

import io.flinkmerge.internal.types.DefaultValues;
import io.flinkmerge.internal.types.Names;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;

import java.util.List;

/** Reads the keys of {@code merge.trace-keys}. */
final class TracedKeys {

    private TracedKeys() {}

    /**
     * Reads the key's columns in their declared order, with commas between them.
     *
     * @return a row of the table in which only the key is set
     */
    static RowData parse(CheckedSpec spec, String text) {
        List<Column> key = spec.primaryKey();
        String[] parts = key.size() == 1 ? new String[] {text} : text.split(",", -1);
        if (parts.length != key.size()) {
            throw Names.invalid(
                    Settings.TRACE_KEYS,
                    text,
                    "a key needs a value for each of "
                            + key.stream().map(Column::name).toList()
                            + ", with commas between them.");
        }
        GenericRowData row = new GenericRowData(spec.columns().size());
        for (int i = 0; i < parts.length; i++) {
            Column column = key.get(i);
            try {
                row.setField(
                        column.position(), DefaultValues.parse(column.type(), parts[i].strip()));
            } catch (IllegalArgumentException e) {
                throw Names.invalid(
                        Settings.TRACE_KEYS,
                        text,
                        String.format(
                                "'%s' is no %s, as key column '%s' is. Write values without quotes,"
                                        + " and separate keys with semicolons.",
                                parts[i].strip(),
                                column.type().copy(true).asSummaryString(),
                                column.name()));
            }
        }
        return row;
    }
}
