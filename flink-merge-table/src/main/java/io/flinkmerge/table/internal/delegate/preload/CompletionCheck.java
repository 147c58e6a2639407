package io.flinkmerge.table.internal.delegate.preload;

import io.flinkmerge.internal.flink.ChainedOperator;
import io.flinkmerge.table.internal.flink.RescanningEnvironment;

import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.FlinkRuntimeException;

/**
 * Fails the job if a preload's source ends without having read everything.
 *
 * <p>Draining a job ends a source's output without a word to the source itself. So a source that
 * does reach its end says so with the watermark {@link RescanningEnvironment#COMPLETE}, and this
 * operator looks for it before the end of input goes any further.
 */
final class CompletionCheck<T> extends ChainedOperator<T>
        implements OneInputStreamOperator<T, T>, BoundedOneInput {

    private static final long serialVersionUID = 1L;

    private final String table;
    private transient boolean complete;

    CompletionCheck(String table) {
        this.table = table;
    }

    @Override
    public void processElement(StreamRecord<T> element) {
        output.collect(element);
    }

    @Override
    public void processWatermark(Watermark mark) {
        if (mark.getTimestamp() == RescanningEnvironment.COMPLETE) {
            complete = true;
        } else if (complete) {
            output.emitWatermark(mark);
        }
    }

    @Override
    public void endInput() {
        if (!complete) {
            throw new FlinkRuntimeException(
                    String.format(
                            "The job was drained while table '%s' was still being preloaded, and"
                                    + " its waiting events would overwrite rows that have not been"
                                    + " read. Let the preload finish, or stop without draining.",
                            table));
        }
    }
}
