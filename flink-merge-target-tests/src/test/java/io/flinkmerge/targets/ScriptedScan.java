package io.flinkmerge.targets;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.io.GenericInputFormat;
import org.apache.flink.api.common.io.NonParallelInput;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.legacy.table.connector.source.SourceFunctionProvider;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.InputFormatProvider;
import org.apache.flink.table.connector.source.ScanTableSource.ScanRuntimeProvider;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.data.RowData;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** The kinds of scan provider. Left to themselves, those with state resume where they were. */
enum ScriptedScan {
    SOURCE,
    FUNCTION,
    INPUT_FORMAT,
    /** A source and a further operator. */
    DATA_STREAM,
    /** A source function and a further operator. */
    LEGACY_DATA_STREAM,
    /** The first row as a collection, which cannot be held. */
    COLLECTION,
    /** A source that is built without the environment's help. */
    OWN_SOURCE;

    ScanRuntimeProvider provider(String store, TypeInformation<RowData> type) {
        return switch (this) {
            case SOURCE -> SourceProvider.of(source(store, type));
            case FUNCTION -> SourceFunctionProvider.of(new ResumingFunction(store), true);
            case INPUT_FORMAT -> InputFormatProvider.of(new Format(store));
            case DATA_STREAM ->
                    mapped(
                            env ->
                                    env.fromSource(
                                            source(store, type),
                                            WatermarkStrategy.noWatermarks(),
                                            "rows"));
            case LEGACY_DATA_STREAM ->
                    mapped(env -> env.addSource(new ResumingFunction(store), type));
            case COLLECTION ->
                    mapped(env -> env.fromCollection(List.of(ScriptedStore.row(0)), type));
            case OWN_SOURCE ->
                    mapped(
                            env ->
                                    new DataStreamSource<>(
                                            env,
                                            source(store, type),
                                            WatermarkStrategy.noWatermarks(),
                                            type,
                                            "rows"));
        };
    }

    private static DataGeneratorSource<RowData> source(
            String store, TypeInformation<RowData> type) {
        return new DataGeneratorSource<>(
                position -> ScriptedStore.named(store).read(position.intValue()),
                ScriptedStore.named(store).size(),
                parallelism -> new Gate(store)::acquire,
                type);
    }

    private record Gate(String store) {

        /**
         * Fits the rate limiter of both Flink lines: only the later one asks for a number of
         * permits.
         */
        CompletionStage<Void> acquire(int... permits) {
            return ScriptedStore.named(store).mayRead();
        }
    }

    private static DataStreamScanProvider mapped(
            Function<StreamExecutionEnvironment, DataStream<RowData>> source) {
        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(
                    ProviderContext context, StreamExecutionEnvironment env) {
                DataStream<RowData> rows = source.apply(env);
                return rows.map(row -> row, rows.getType());
            }

            @Override
            public boolean isBounded() {
                return true;
            }
        };
    }

    private static void pause() {
        LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }

    private static final class ResumingFunction
            implements SourceFunction<RowData>, CheckpointedFunction {

        private static final long serialVersionUID = 1L;

        private final String store;
        private transient ListState<Integer> saved;
        private int position;
        private volatile boolean cancelled;

        ResumingFunction(String store) {
            this.store = store;
        }

        @Override
        public void initializeState(FunctionInitializationContext context) throws Exception {
            saved =
                    context.getOperatorStateStore()
                            .getListState(new ListStateDescriptor<>("position", Types.INT));
            saved.get().forEach(restored -> position = restored);
        }

        @Override
        public void snapshotState(FunctionSnapshotContext context) throws Exception {
            saved.update(List.of(position));
        }

        @Override
        public void run(SourceContext<RowData> context) throws IOException {
            ScriptedStore rows = ScriptedStore.named(store);
            while (!cancelled && position < rows.size()) {
                if (rows.isHeld()) {
                    pause();
                } else {
                    synchronized (context.getCheckpointLock()) {
                        context.collect(rows.read(position++));
                    }
                }
            }
        }

        @Override
        public void cancel() {
            cancelled = true;
        }
    }

    private static final class Format extends GenericInputFormat<RowData>
            implements NonParallelInput {

        private static final long serialVersionUID = 1L;

        private final String store;
        private int position;

        Format(String store) {
            this.store = store;
        }

        @Override
        public boolean reachedEnd() {
            return position == ScriptedStore.named(store).size();
        }

        @Override
        public RowData nextRecord(RowData reuse) throws IOException {
            ScriptedStore rows = ScriptedStore.named(store);
            if (rows.isHeld()) {
                // Flink can stop a format only between records, so it marks time with the last.
                pause();
                return reuse;
            }
            return rows.read(position++);
        }
    }
}
