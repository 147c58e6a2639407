package io.flinkmerge.format.internal.table;

import io.flinkmerge.format.MergeJsonDeserializationSchema;
import io.flinkmerge.format.MergeJsonOptions;
import io.flinkmerge.format.internal.message.FormatOptions;

import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableFactory;
import org.apache.flink.table.types.DataType;

import java.time.ZoneId;
import java.util.Map;
import java.util.Set;

/** The {@code merge-json} format of Flink SQL. */
public final class MergeJsonFormatFactory implements DeserializationFormatFactory {

    @Override
    public String factoryIdentifier() {
        return MergeJsonOptions.IDENTIFIER;
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return FormatOptions.ALL;
    }

    @Override
    public DecodingFormat<DeserializationSchema<RowData>> createDecodingFormat(
            DynamicTableFactory.Context context, ReadableConfig formatOptions) {
        Map<String, String> options = formatOptions.toMap();
        ZoneId zone = localTimeZone(context.getConfiguration());
        // Not projectable: what a message supplies, and whether it is readable, must not depend on
        // the columns that a query selects.
        return new DecodingFormat<>() {
            @Override
            public DeserializationSchema<RowData> createRuntimeDecoder(
                    DynamicTableSource.Context ignored, DataType rowType) {
                return MergeJsonDeserializationSchema.builder(rowType)
                        .options(options)
                        .timeZone(zone)
                        .build();
            }

            @Override
            public ChangelogMode getChangelogMode() {
                return ChangelogMode.insertOnly();
            }
        };
    }

    private static ZoneId localTimeZone(ReadableConfig configuration) {
        String zone = configuration.get(TableConfigOptions.LOCAL_TIME_ZONE);
        return zone.equals(TableConfigOptions.LOCAL_TIME_ZONE.defaultValue())
                ? ZoneId.systemDefault()
                : ZoneId.of(zone);
    }
}
