package io.flinkmerge.internal.flink;

import org.apache.flink.api.connector.sink2.Sink;

/** A sink with one way to create its writer. The build for Flink 1.20 replaces this type. */
public interface PortableSink<T> extends Sink<T> {}
