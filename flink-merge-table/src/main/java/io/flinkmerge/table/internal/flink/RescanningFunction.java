package io.flinkmerge.table.internal.flink;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.util.FunctionUtils;
import org.apache.flink.api.common.io.InputFormat;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.runtime.state.StateInitializationContextImpl;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.source.legacy.InputFormatSourceFunction;
import org.apache.flink.streaming.api.functions.source.legacy.RichSourceFunction;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.streaming.api.watermark.Watermark;

import java.util.List;

/** A legacy source function that checkpoints nothing, and sends a watermark at its true end. */
final class RescanningFunction<T> extends RichSourceFunction<T> implements CheckpointedFunction {

    private static final long serialVersionUID = 1L;

    private final SourceFunction<T> function;
    private volatile boolean cancelled;

    private RescanningFunction(SourceFunction<T> function) {
        this.function = function;
    }

    static <T> SourceFunction<T> of(SourceFunction<T> function, TypeInformation<T> type) {
        return function instanceof InputFormatSourceFunction<T> formatted
                ? new OfInputFormat<>(formatted.getFormat(), type)
                : new RescanningFunction<>(function);
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
        FunctionUtils.setFunctionRuntimeContext(function, getRuntimeContext());
        if (function instanceof CheckpointedFunction stateful) {
            stateful.initializeState(
                    new StateInitializationContextImpl(
                            null, context.getOperatorStateStore(), null, List.of(), List.of()));
        }
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {}

    @Override
    public void open(OpenContext context) throws Exception {
        FunctionUtils.openFunction(function, context);
    }

    @Override
    public void run(SourceContext<T> context) throws Exception {
        function.run(context);
        if (!cancelled) {
            context.emitWatermark(new Watermark(RescanningEnvironment.COMPLETE));
        }
    }

    @Override
    public void cancel() {
        cancelled = true;
        function.cancel();
    }

    @Override
    public void close() throws Exception {
        FunctionUtils.closeFunction(function);
    }

    /**
     * A subclass, since Flink provides splits only to this class of function. It keeps no state,
     * and Flink hands out a failed task's splits again.
     */
    private static final class OfInputFormat<T> extends InputFormatSourceFunction<T> {

        private static final long serialVersionUID = 1L;

        private volatile boolean cancelled;

        OfInputFormat(InputFormat<T, ?> format, TypeInformation<T> type) {
            super(format, type);
        }

        @Override
        public void run(SourceContext<T> context) throws Exception {
            super.run(context);
            if (!cancelled) {
                context.emitWatermark(new Watermark(RescanningEnvironment.COMPLETE));
            }
        }

        @Override
        public void cancel() {
            cancelled = true;
            super.cancel();
        }
    }
}
