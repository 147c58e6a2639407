package io.flinkmerge.table.internal.clause.compile;

import io.flinkmerge.internal.spec.ClauseExpression.Evaluator;

import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.TimestampData;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;

/**
 * CURRENT_TIMESTAMP for expressions that are evaluated together, such as the values of one INSERT.
 * In batch mode it stands still. In streaming mode it moves when an expression asks for a second
 * time, so that all the columns of a row get the same reading.
 */
final class StatementClock implements Serializable {

    private static final long serialVersionUID = 1L;

    private final @Nullable Long fixedMillis;
    private long readings;
    private long millis;

    StatementClock(@Nullable Long fixedMillis) {
        this.fixedMillis = fixedMillis;
    }

    Evaluator reader() {
        if (fixedMillis != null) {
            TimestampData fixed = TimestampData.fromEpochMillis(fixedMillis);
            return (event, row) -> fixed;
        }
        return new Evaluator() {
            private long lastSeen = readings;

            @Override
            public TimestampData evaluate(@Nullable RowData event, @Nullable RowData row) {
                if (lastSeen == readings) {
                    readings++;
                    millis = System.currentTimeMillis();
                }
                lastSeen = readings;
                return TimestampData.fromEpochMillis(millis);
            }
        };
    }
}
