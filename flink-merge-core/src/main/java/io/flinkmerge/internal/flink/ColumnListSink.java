package io.flinkmerge.internal.flink;

import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.abilities.SupportsTargetColumnWriting;

/** A sink that is told its INSERT's column list. The build for Flink 1.20 replaces this type. */
public interface ColumnListSink extends DynamicTableSink, SupportsTargetColumnWriting {

    /** Whether the list has been applied when the planner asks for the changelog mode. */
    default boolean getsColumnListEarly() {
        return true;
    }

    /** Applies the list if it comes only with the runtime provider's context. */
    default void applyColumnListOf(Context context) {}
}
