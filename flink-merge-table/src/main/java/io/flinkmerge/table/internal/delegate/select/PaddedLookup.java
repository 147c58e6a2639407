package io.flinkmerge.table.internal.delegate.select;

import io.flinkmerge.table.internal.delegate.RowMapping;
import io.flinkmerge.table.internal.flink.Providers;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.LookupTableSource.LookupContext;
import org.apache.flink.table.connector.source.LookupTableSource.LookupRuntimeProvider;
import org.apache.flink.table.connector.source.lookup.AsyncLookupFunctionProvider;
import org.apache.flink.table.connector.source.lookup.FullCachingLookupProvider;
import org.apache.flink.table.connector.source.lookup.LookupFunctionProvider;
import org.apache.flink.table.connector.source.lookup.PartialCachingAsyncLookupProvider;
import org.apache.flink.table.connector.source.lookup.PartialCachingLookupProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.AsyncLookupFunction;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.functions.LookupFunction;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The lookups of a {@link PaddedTableSource}. Public for the code that the planner generates. */
public final class PaddedLookup {

    private PaddedLookup() {}

    static LookupRuntimeProvider provider(
            DynamicTableSource source, RowType stored, RowType produced, LookupContext context) {
        if (!(source instanceof LookupTableSource lookups)) {
            throw new ValidationException(
                    "The target (" + source.asSummaryString() + ") does not support lookup joins.");
        }
        int[][] keys =
                Arrays.stream(context.getKeys())
                        .map(path -> storedPath(path, stored, produced))
                        .toArray(int[][]::new);
        LookupRuntimeProvider provider = Providers.ofLookup(lookups, keys);
        return stored.getFieldNames().equals(produced.getFieldNames())
                ? provider
                : pad(provider, new RowMapping(stored, produced.getFieldNames()));
    }

    private static int[] storedPath(int[] path, RowType stored, RowType produced) {
        String column = produced.getFieldNames().get(path[0]);
        int[] moved = path.clone();
        moved[0] = stored.getFieldIndex(column);
        if (moved[0] < 0) {
            throw new ValidationException(
                    String.format(
                            "Column '%s' exists in events only, so rows cannot be looked up by it.",
                            column));
        }
        return moved;
    }

    private static LookupRuntimeProvider pad(LookupRuntimeProvider provider, RowMapping padding) {
        if (provider instanceof LookupFunctionProvider sync
                && !(provider instanceof FullCachingLookupProvider)) {
            LookupFunction function = new Sync(sync.createLookupFunction(), padding);
            return provider instanceof PartialCachingLookupProvider caching
                    ? PartialCachingLookupProvider.of(function, caching.getCache())
                    : LookupFunctionProvider.of(function);
        }
        if (provider instanceof AsyncLookupFunctionProvider async) {
            AsyncLookupFunction function = new Async(async.createAsyncLookupFunction(), padding);
            return provider instanceof PartialCachingAsyncLookupProvider caching
                    ? PartialCachingAsyncLookupProvider.of(function, caching.getCache())
                    : AsyncLookupFunctionProvider.of(function);
        }
        throw new ValidationException(
                "The target's kind of lookup cannot add the columns that exist in events only."
                        + " Join with a table that is declared on the target itself.");
    }

    private static Collection<RowData> padAll(
            @Nullable Collection<RowData> rows, RowMapping padding) {
        return rows == null ? List.of() : rows.stream().map(padding::map).toList();
    }

    /** Public, as Flink requires of a function. */
    public static final class Sync extends LookupFunction {

        private static final long serialVersionUID = 1L;

        private final LookupFunction function;
        private final RowMapping padding;

        Sync(LookupFunction function, RowMapping padding) {
            this.function = function;
            this.padding = padding;
        }

        @Override
        public void open(FunctionContext context) throws Exception {
            function.open(context);
        }

        @Override
        public Collection<RowData> lookup(RowData key) throws IOException {
            return padAll(function.lookup(key), padding);
        }

        @Override
        public void close() throws Exception {
            function.close();
        }
    }

    /** Public, as Flink requires of a function. */
    public static final class Async extends AsyncLookupFunction {

        private static final long serialVersionUID = 1L;

        private final AsyncLookupFunction function;
        private final RowMapping padding;

        Async(AsyncLookupFunction function, RowMapping padding) {
            this.function = function;
            this.padding = padding;
        }

        @Override
        public void open(FunctionContext context) throws Exception {
            function.open(context);
        }

        @Override
        public CompletableFuture<Collection<RowData>> asyncLookup(RowData key) {
            return function.asyncLookup(key).thenApply(rows -> padAll(rows, padding));
        }

        @Override
        public void close() throws Exception {
            function.close();
        }
    }
}
