package io.flinkmerge.format.internal.value;

/** Converts a JSON value that is not null to Flink's internal form of one SQL type. */
@FunctionalInterface
public interface ValueReader extends JsonInput.Reader<Object> {}
