package io.flinkmerge.targets;

import io.flinkmerge.internal.flink.PortableSink;

import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.io.OutputFormat;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.sink.DataStreamSinkProvider;
import org.apache.flink.table.connector.sink.DynamicTableSink.SinkRuntimeProvider;
import org.apache.flink.table.connector.sink.OutputFormatProvider;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.legacy.SinkFunctionProvider;
import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

/** The kinds of sink provider. */
enum ScriptedSink {
    SINK,
    FUNCTION,
    OUTPUT_FORMAT,
    /** Sets its parallelism without declaring it, as the buffering upsert-kafka sink does. */
    DATA_STREAM;

    SinkRuntimeProvider provider(String store, @Nullable Integer parallelism) {
        return switch (this) {
            case SINK -> SinkV2Provider.of(new Writer(store), parallelism);
            case FUNCTION -> SinkFunctionProvider.of(new Writer(store), parallelism);
            case OUTPUT_FORMAT -> OutputFormatProvider.of(new Writer(store), parallelism);
            case DATA_STREAM ->
                    new DataStreamSinkProvider() {
                        @Override
                        public DataStreamSink<?> consumeDataStream(
                                ProviderContext context, DataStream<RowData> rows) {
                            DataStreamSink<RowData> end = rows.sinkTo(new Writer(store));
                            return parallelism == null ? end : end.setParallelism(parallelism);
                        }
                    };
        };
    }

    private record Writer(String store)
            implements PortableSink<RowData>,
                    SinkWriter<RowData>,
                    SinkFunction<RowData>,
                    OutputFormat<RowData> {

        @Override
        public void writeRecord(RowData row) {
            ScriptedStore.named(store).write(row);
        }

        @Override
        public void write(RowData row, SinkWriter.Context context) {
            writeRecord(row);
        }

        @Override
        public void invoke(RowData row, SinkFunction.Context context) {
            writeRecord(row);
        }

        @Override
        public SinkWriter<RowData> createWriter(WriterInitContext context) {
            return this;
        }

        @Override
        public void writeWatermark(Watermark watermark) {}

        @Override
        public void configure(Configuration parameters) {}

        @Override
        public void open(InitializationContext context) {}

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }
}
