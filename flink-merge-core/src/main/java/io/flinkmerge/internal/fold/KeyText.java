package io.flinkmerge.internal.fold;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellJson;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;

import org.apache.flink.table.types.logical.RowType;

/** Shows keys in messages. */
public final class KeyText {

    private static final int MAX_LENGTH = 300;

    private final RowType type;

    public KeyText(CheckedSpec spec) {
        this.type = Key.layout(spec).columnType();
    }

    public String of(Key key) {
        if (key.bytes().length == 0) {
            return "(none)";
        }
        return CellJson.abbreviated(type, Cell.of(key.bytes()), MAX_LENGTH);
    }
}
