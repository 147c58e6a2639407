package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.strategy.Strategy;

import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.operators.AbstractStreamOperatorV2;
import org.apache.flink.streaming.api.operators.BoundedMultiInput;
import org.apache.flink.streaming.api.operators.Input;
import org.apache.flink.streaming.api.operators.MultipleInputStreamOperator;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.LatencyMarker;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

import org.slf4j.LoggerFactory;

import java.util.ArrayList;
import java.util.List;

/**
 * The inputs of a merge, in streaming and batch mode alike. If there is a preload it is the first.
 *
 * <p>Uses Flink's experimental API: {@link AbstractStreamOperatorV2}, the base of every operator
 * with more than two inputs.
 */
abstract class MergeOperator<T> extends AbstractStreamOperatorV2<T>
        implements MultipleInputStreamOperator<T>, BoundedMultiInput {

    private static final long serialVersionUID = 1L;

    final CheckedSpec spec;
    final OperatorOutput<T> out;
    final MetricGroup mergeMetrics;
    final Reports reports;
    final boolean preloads;
    final int eventInputs;

    private int openInputs;

    MergeOperator(StreamOperatorParameters<T> parameters, MergeOperatorFactory<T> factory) {
        super(parameters, factory.inputCount());
        this.spec = factory.spec();
        this.out = new OperatorOutput<>(output, factory.format(), getUserCodeClassloader());
        this.mergeMetrics = metrics.addGroup(Reports.METRIC_GROUP);
        this.reports =
                new Reports(
                        spec,
                        mergeMetrics,
                        processingTimeService::getCurrentProcessingTime,
                        out.rejects());
        this.preloads = factory.preloads();
        this.openInputs = factory.inputCount();
        this.eventInputs = openInputs - (preloads ? 1 : 0);
    }

    abstract void onEvent(Event event, long timestamp) throws Exception;

    abstract void onPreloadedRow(Event row) throws Exception;

    abstract void onAllInputEnded() throws Exception;

    void onPreloadEnded() throws Exception {}

    /** The input is counted among the event inputs, from 0. */
    void onWatermark(int input, long watermark) throws Exception {}

    void onIdleness(int input, boolean idle) throws Exception {}

    @Override
    @SuppressWarnings("rawtypes") // Flink declares it so.
    public final List<Input> getInputs() {
        List<Input> inputs = new ArrayList<>();
        for (int input = preloads ? -1 : 0; input < eventInputs; input++) {
            inputs.add(new MergeInput(input));
        }
        return inputs;
    }

    @Override
    public final void endInput(int inputId) throws Exception {
        int input = inputId - 1 - (preloads ? 1 : 0);
        if (input < 0) {
            onPreloadEnded();
        } else {
            onWatermark(input, Long.MAX_VALUE);
        }
        if (--openInputs == 0) {
            onAllInputEnded();
            out.emitWatermark(Long.MAX_VALUE);
        }
    }

    /** Says what a preload means for columns that accumulate. */
    final void warnOfReplays(long rowsLoaded) {
        boolean accumulates =
                spec.columns().stream().anyMatch(c -> c.mergesBy(Strategy::accumulates));
        if (accumulates && rowsLoaded > 0) {
            LoggerFactory.getLogger(MergeOperator.class)
                    .warn(
                            "Rows were preloaded, and INCREMENT and APPEND add all of this job's input to them."
                                    + " To rebuild the table from replayed input, set 'merge.preload' = 'never'.");
        }
    }

    /** One input; the preload has a negative index, and its watermarks mean nothing. */
    private final class MergeInput implements Input<Event> {

        private final int index;

        MergeInput(int index) {
            this.index = index;
        }

        @Override
        public void processElement(StreamRecord<Event> record) throws Exception {
            if (index < 0) {
                onPreloadedRow(record.getValue());
            } else {
                onEvent(record.getValue(), record.getTimestamp());
            }
        }

        @Override
        public void processWatermark(Watermark watermark) throws Exception {
            if (index >= 0) {
                onWatermark(index, watermark.getTimestamp());
            }
        }

        @Override
        public void processWatermarkStatus(WatermarkStatus status) throws Exception {
            if (index >= 0) {
                onIdleness(index, status.isIdle());
            }
        }

        @Override
        public void processLatencyMarker(LatencyMarker marker) {
            reportOrForwardLatencyMarker(marker);
        }

        @Override
        public void setKeyContextElement(StreamRecord<Event> record) {
            // A key is selected when its state is accessed, which a cached row never needs.
        }
    }
}
