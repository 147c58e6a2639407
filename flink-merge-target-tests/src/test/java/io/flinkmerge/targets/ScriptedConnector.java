package io.flinkmerge.targets;

import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.lookup.AsyncLookupFunctionProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.functions.AsyncLookupFunction;
import org.apache.flink.table.types.DataType;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A connector over a {@link ScriptedStore}, with any kind of sink provider and scan provider. */
public final class ScriptedConnector implements DynamicTableSinkFactory, DynamicTableSourceFactory {

    @Override
    public String factoryIdentifier() {
        return "scripted";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of();
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Set.of();
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        return new Writing(context.getCatalogTable().getOptions());
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        return new Reading(
                context.getCatalogTable().getOptions(), context.getPhysicalRowDataType());
    }

    private record Writing(Map<String, String> options) implements DynamicTableSink {

        @Override
        public ChangelogMode getChangelogMode(ChangelogMode requested) {
            return options.containsKey("retract") ? ChangelogMode.all() : ChangelogMode.upsert();
        }

        @Override
        public SinkRuntimeProvider getSinkRuntimeProvider(DynamicTableSink.Context context) {
            Integer parallelism = Configuration.fromMap(options).get(FactoryUtil.SINK_PARALLELISM);
            return ScriptedSink.valueOf(options.get("sink"))
                    .provider(options.get("store"), parallelism);
        }

        @Override
        public DynamicTableSink copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "scripted";
        }
    }

    private static final class Lookup extends AsyncLookupFunction {

        private static final long serialVersionUID = 1L;

        private final String store;

        Lookup(String store) {
            this.store = store;
        }

        @Override
        public CompletableFuture<Collection<RowData>> asyncLookup(RowData key) {
            long id = key.getLong(0);
            return CompletableFuture.supplyAsync(
                    () ->
                            id < ScriptedStore.named(store).size()
                                    ? List.of(ScriptedStore.row(id))
                                    : List.of());
        }
    }

    private record Reading(Map<String, String> options, DataType rowType)
            implements ScanTableSource, LookupTableSource {

        @Override
        public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
            return AsyncLookupFunctionProvider.of(new Lookup(options.get("store")));
        }

        @Override
        public ChangelogMode getChangelogMode() {
            return ChangelogMode.insertOnly();
        }

        @Override
        public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
            if (!options.containsKey("scan")) {
                throw new ValidationException("Option 'scan' is missing.");
            }
            return ScriptedScan.valueOf(options.get("scan"))
                    .provider(options.get("store"), context.createTypeInformation(rowType));
        }

        @Override
        public DynamicTableSource copy() {
            return this;
        }

        @Override
        public String asSummaryString() {
            return "scripted";
        }
    }
}
