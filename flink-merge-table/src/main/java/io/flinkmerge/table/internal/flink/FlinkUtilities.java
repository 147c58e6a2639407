package io.flinkmerge.table.internal.flink;

import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.table.types.logical.RowType;

import java.util.function.ToIntFunction;

/** Small services that Flink offers only in internal classes. */
public final class FlinkUtilities {

    /** What Flink shows in place of a secret. */
    public static final String HIDDEN = GlobalConfiguration.HIDDEN_CONTENT;

    private FlinkUtilities() {}

    /** Whether Flink treats the option's value as a secret. */
    public static boolean isSecret(String option) {
        return GlobalConfiguration.isSensitive(option);
    }

    /** A hash that is the same for every implementation of {@link RowData}. */
    public static ToIntFunction<RowData> hashOf(RowType type) {
        RowDataSerializer serializer = new RowDataSerializer(type);
        return row -> serializer.toBinaryRow(row).hashCode();
    }
}
