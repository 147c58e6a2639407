package io.flinkmerge.benchmarks.job;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Numbered rows for a source to emit, and how far it has come. */
final class Feed {
    private final long size;
    private final LongFunction<RowData> rows;
    private final AtomicLong emitted = new AtomicLong();

    Feed(long size, LongFunction<RowData> rows) {
        this.size = size;
        this.rows = rows;
    }

    static Feed empty() {
        return new Feed(0, number -> new GenericRowData(0));
    }

    long size() {
        return size;
    }

    long emitted() {
        return emitted.get();
    }

    void count() {
        emitted.incrementAndGet();
    }

    RowData emit(long number) {
        count();
        return rows.apply(number);
    }

    Stream<RowData> all() {
        return LongStream.range(0, size).mapToObj(rows);
    }
}
