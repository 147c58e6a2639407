package io.flinkmerge.table.internal.connector;

import org.apache.flink.api.common.eventtime.TimestampAssigner;
import org.apache.flink.api.common.eventtime.TimestampAssignerSupplier;
import org.apache.flink.api.common.eventtime.WatermarkAlignmentParams;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkGeneratorSupplier;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.table.data.RowData;

/** A table's watermarks, kept from malformed events: they have no time, on which Flink fails. */
record WatermarksOfReadableEvents(WatermarkStrategy<RowData> strategy, int errorColumn)
        implements WatermarkStrategy<RowData> {

    @Override
    public TimestampAssigner<RowData> createTimestampAssigner(
            TimestampAssignerSupplier.Context context) {
        TimestampAssigner<RowData> assigner = strategy.createTimestampAssigner(context);
        return (event, timestamp) ->
                event.isNullAt(errorColumn)
                        ? assigner.extractTimestamp(event, timestamp)
                        : timestamp;
    }

    /** Flink's generator for a SQL table passes over a NULL time. */
    @Override
    public WatermarkGenerator<RowData> createWatermarkGenerator(
            WatermarkGeneratorSupplier.Context context) {
        return strategy.createWatermarkGenerator(context);
    }

    @Override
    public WatermarkAlignmentParams getAlignmentParameters() {
        return strategy.getAlignmentParameters();
    }
}
