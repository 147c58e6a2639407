package io.flinkmerge.internal.flink;

import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

import java.io.IOException;

/** Flink 1.20 demands a second way to create a writer, which it never calls beside the first. */
public interface PortableSink<T> extends Sink<T> {

    @Override
    SinkWriter<T> createWriter(WriterInitContext context) throws IOException;

    @Override
    @SuppressWarnings("deprecation")
    default SinkWriter<T> createWriter(InitContext context) {
        throw new UnsupportedOperationException("Replaced by createWriter(WriterInitContext).");
    }
}
