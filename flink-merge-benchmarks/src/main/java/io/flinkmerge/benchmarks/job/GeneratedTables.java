package io.flinkmerge.benchmarks.job;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ConfigOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;

import java.util.Set;

/**
 * The connector {@code generated}: the {@link Rig}'s feeds and sink, with no conversion of rows.
 */
public final class GeneratedTables implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    private static final ConfigOption<Integer> FEED =
            ConfigOptions.key("feed").intType().defaultValue(Rig.TARGET);

    @Override
    public String factoryIdentifier() {
        return "generated";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of(FEED);
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return new Scan(Configuration.fromMap(context.getCatalogTable().getOptions()).get(FEED));
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return new Upserts();
    }

    private static Form<RowData, RowData> form() {
        return new Form.OfRowData(Rig.current().trial().workload());
    }

    private record Scan(int feed)
            implements ScanTableSource, DataStreamScanProvider, LookupTableSource {
        @Override
        public ChangelogMode getChangelogMode() {
            return Rig.current().trial().workload().updating()
                    ? ChangelogMode.all()
                    : ChangelogMode.insertOnly();
        }

        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
            return this;
        }

        @Override
        public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
            return LookupFunctionProvider.of(new SlowLookup());
        }

        @Override
        public DataStream<RowData> produceDataStream(
                ProviderContext context, StreamExecutionEnvironment env) {
            return Rig.current().read(feed, form(), env, WatermarkStrategy.noWatermarks());
        }

        @Override
        public boolean isBounded() {
            return true;
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "feed " + feed;
        }
    }

    private record Upserts() implements DynamicTableSink {
        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return ChangelogMode.upsert();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            return SinkV2Provider.of(new ReadingSink<>(form()));
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "upserts";
        }
    }
}
