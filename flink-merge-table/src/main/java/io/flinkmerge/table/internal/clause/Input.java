package io.flinkmerge.table.internal.clause;

import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import java.io.Serializable;

/** A value that an expression reads. */
sealed interface Input extends Serializable {

    LogicalType type();

    /** A column of the event or of the row, by its name in their schema. */
    record Column(Side.Role role, String name, LogicalType type) implements Input {

        Evaluator reader(RowType schema) {
            RowData.FieldGetter getter =
                    RowData.createFieldGetter(type, schema.getFieldIndex(name));
            return role == Side.Role.SOURCE
                    ? (event, row) -> getter.getFieldOrNull(event)
                    : (event, row) -> getter.getFieldOrNull(row);
        }
    }

    /** The current time. */
    enum Time implements Input {
        /** When the statement began; in streaming mode, each event is a statement. */
        STATEMENT,
        /** When the row is processed. */
        ROW;

        @Override
        public LogicalType type() {
            return new LocalZonedTimestampType(3);
        }
    }
}
