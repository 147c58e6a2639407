package io.flinkmerge.table.internal.flink;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.legacy.table.connector.source.SourceFunctionProvider;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.legacy.OutputFormatSinkFunction;
import org.apache.flink.streaming.api.functions.source.legacy.InputFormatSourceFunction;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.connector.ParallelismProvider;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.DynamicTableSink.SinkRuntimeProvider;
import org.apache.flink.table.connector.sink.OutputFormatProvider;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.legacy.SinkFunctionProvider;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.InputFormatProvider;
import org.apache.flink.table.connector.source.LookupTableSource;
import org.apache.flink.table.connector.source.LookupTableSource.LookupRuntimeProvider;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.ScanTableSource.ScanRuntimeProvider;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.connector.sink.SinkRuntimeProviderContext;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

import java.util.Optional;

/** Does the planner's part for another connector: gets its runtime providers, and runs them. */
public final class Providers {

    private Providers() {}

    public static ScanRuntimeProvider ofScan(ScanTableSource source) {
        return source.getScanRuntimeProvider(ScanRuntimeProviderContext.INSTANCE);
    }

    public static LookupRuntimeProvider ofLookup(LookupTableSource source, int[][] keys) {
        return source.getLookupRuntimeProvider(Compatibility.lookupContext(keys));
    }

    public static SinkRuntimeProvider ofSink(DynamicTableSink sink, boolean bounded) {
        return sink.getSinkRuntimeProvider(new SinkRuntimeProviderContext(bounded));
    }

    /** The parallelism that a provider declares. */
    public static Optional<Integer> parallelism(Object provider) {
        return provider instanceof ParallelismProvider parallel
                ? parallel.getParallelism()
                : Optional.empty();
    }

    /** Adds a scan of any kind to a job. */
    public static DataStream<RowData> read(
            ScanRuntimeProvider provider,
            StreamExecutionEnvironment env,
            ProviderContext uids,
            String name,
            RowType rowType) {
        DataStream<RowData> rows =
                addSource(provider, env, uids, name, InternalTypeInfo.of(rowType));
        parallelism(provider).ifPresent(rows.getTransformation()::setParallelism);
        // Flink takes a legacy source for endless, and would refuse it in batch mode.
        for (Transformation<?> operator : Wiring.operators(rows.getTransformation(), 0)) {
            if (provider.isBounded() && operator instanceof LegacySourceTransformation<?> legacy) {
                legacy.setBoundedness(Boundedness.BOUNDED);
            }
        }
        return rows;
    }

    private static DataStream<RowData> addSource(
            ScanRuntimeProvider provider,
            StreamExecutionEnvironment env,
            ProviderContext uids,
            String name,
            TypeInformation<RowData> type) {
        if (provider instanceof DataStreamScanProvider operators) {
            return operators.produceDataStream(uids, env);
        } else if (provider instanceof SourceProvider sources) {
            return env.fromSource(
                    sources.createSource(), WatermarkStrategy.noWatermarks(), name, type);
        } else if (provider instanceof SourceFunctionProvider functions) {
            return env.addSource(functions.createSourceFunction(), name, type);
        } else if (provider instanceof InputFormatProvider formats) {
            return env.addSource(
                    new InputFormatSourceFunction<>(formats.createInputFormat(), type), name, type);
        }
        throw unknown(provider);
    }

    /** Adds a sink of one operator: any kind but a {@link DataStreamSinkProvider}. */
    public static DataStreamSink<?> write(SinkRuntimeProvider provider, DataStream<RowData> rows) {
        if (provider instanceof SinkV2Provider sinks) {
            DataStreamSink<?> end = rows.sinkTo(sinks.createSink());
            Compatibility.addMetricVariables(sinks, end);
            return end;
        } else if (provider instanceof SinkFunctionProvider functions) {
            return FunctionSink.add(rows, functions.createSinkFunction());
        } else if (provider instanceof OutputFormatProvider formats) {
            return FunctionSink.add(
                    rows, new OutputFormatSinkFunction<>(formats.createOutputFormat()));
        }
        throw unknown(provider);
    }

    private static TableException unknown(Object provider) {
        return new TableException(
                "Its provider, " + provider.getClass().getName() + ", is of no public kind.");
    }
}
