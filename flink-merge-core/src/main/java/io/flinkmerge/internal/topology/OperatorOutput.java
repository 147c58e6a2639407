package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.output.Changelog;
import io.flinkmerge.internal.output.OutputSpec;
import io.flinkmerge.rejects.Rejection;

import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.TimestampedCollector;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

import org.jspecify.annotations.Nullable;

import java.util.function.Consumer;

/** An operator's outputs: the changelog, the rejects and watermarks. */
final class OperatorOutput<T> {

    static final long NO_TIMESTAMP = Long.MIN_VALUE;

    private final Output<StreamRecord<T>> output;
    private final TimestampedCollector<T> collector;
    private final Changelog<T> changelog;
    private final OutputSpec<T> format;
    private long watermark = Long.MIN_VALUE;

    OperatorOutput(Output<StreamRecord<T>> output, OutputSpec<T> format, ClassLoader classLoader) {
        this.output = output;
        this.collector = new TimestampedCollector<>(output);
        this.changelog = new Changelog<>(format, classLoader);
        this.format = format;
    }

    void emit(@Nullable Cell before, @Nullable Cell after, long timestamp) {
        if (format.timestamped() && timestamp != NO_TIMESTAMP) {
            collector.setAbsoluteTimestamp(timestamp);
        } else {
            collector.eraseTimestamp();
        }
        changelog.emit(before, after, collector);
    }

    Changelog<T> changelog() {
        return changelog;
    }

    /** Where rejections go; null if nothing reads them. */
    @Nullable Consumer<Rejection> rejects() {
        return format.withRejects()
                ? rejection -> output.collect(Rejection.TAG, new StreamRecord<>(rejection))
                : null;
    }

    /** Ignores a watermark that is not ahead of the last. */
    void emitWatermark(long next) {
        if (next > watermark) {
            watermark = next;
            output.emitWatermark(new Watermark(next));
        }
    }
}
