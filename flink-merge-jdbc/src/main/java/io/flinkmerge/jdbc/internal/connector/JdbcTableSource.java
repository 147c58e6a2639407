package io.flinkmerge.jdbc.internal.connector;

import io.flinkmerge.jdbc.internal.access.TableLookup;

import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.connector.source.lookup.PartialCachingLookupProvider;
import org.apache.flink.table.connector.source.lookup.cache.LookupCache;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;

/** The table as a source, for scans and for lookups. */
record JdbcTableSource(RangeSource scan, int lookupRetries, @Nullable LookupCache cache)
        implements ScanTableSource, LookupTableSource {

    @Override
    public ChangelogMode getChangelogMode() {
        return ChangelogMode.insertOnly();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        return SourceProvider.of(scan);
    }

    @Override
    public LookupRuntimeProvider getLookupRuntimeProvider(LookupContext context) {
        List<Integer> positions = Arrays.stream(context.getKeys()).map(path -> path[0]).toList();
        TableLookup lookup = new TableLookup(scan.table(), positions, lookupRetries);
        return cache == null
                ? LookupFunctionProvider.of(lookup)
                : PartialCachingLookupProvider.of(lookup, cache);
    }

    @Override
    public DynamicTableSource copy() {
        return this;
    }

    @Override
    public String asSummaryString() {
        return PartialJdbcFactory.IDENTIFIER;
    }
}
