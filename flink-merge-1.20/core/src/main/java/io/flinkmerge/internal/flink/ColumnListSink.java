package io.flinkmerge.internal.flink;

import org.apache.flink.table.connector.sink.DynamicTableSink;

/** On Flink 1.20, an INSERT's column list comes only with the runtime provider's context. */
public interface ColumnListSink extends DynamicTableSink {

    boolean applyTargetColumns(int[][] targetColumns);

    default boolean getsColumnListEarly() {
        return false;
    }

    default void applyColumnListOf(Context context) {
        context.getTargetColumns()
                .filter(columns -> columns.length > 0)
                .ifPresent(this::applyTargetColumns);
    }
}
