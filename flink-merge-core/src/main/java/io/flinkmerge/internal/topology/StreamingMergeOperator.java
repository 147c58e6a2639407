package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.processor.RowUpdater;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.mode.Ordering;

import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.api.operators.StreamOperatorParameters;
import org.apache.flink.streaming.runtime.watermarkstatus.WatermarkStatus;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;

/**
 * The merge in streaming mode.
 *
 * <ul>
 *   <li>An event waits if the preload is unfinished or the watermark is behind it.
 *   <li>Otherwise it is folded into its key's row, which is cached or in state.
 *   <li>The change leaves at once, unless a flush interval or an open retraction holds it.
 * </ul>
 */
final class StreamingMergeOperator<T> extends MergeOperator<T> {

    private static final long serialVersionUID = 1L;

    private static final Logger WARNINGS = LoggerFactory.getLogger(StreamingMergeOperator.class);

    private final InputWatermarks watermarks;
    private final Partitioning partitioning;
    private final boolean checkpointing;
    private final boolean ordersByWatermark;

    private RowUpdater updater;
    private StateRowStore state;
    private RowStore rows;
    private HeapBudget budget;
    private EventBatcher batcher;
    private WaitingEvents waiting;
    private HeldOutput<T> held;
    private PreloadGate gate;

    /** Whether events that were restored or waited for the preload have had their turn. */
    private boolean flowing;

    private boolean idle;

    StreamingMergeOperator(
            StreamOperatorParameters<T> parameters, MergeOperatorFactory<T> factory) {
        super(parameters, factory);
        this.watermarks = new InputWatermarks(eventInputs);
        this.partitioning = factory.partitioning();
        this.checkpointing =
                MergeOperatorFactory.isCheckpointing(
                        parameters.getContainingTask().getJobConfiguration());
        this.ordersByWatermark = spec.ordering() == Ordering.WATERMARK;
    }

    @Override
    public void initializeState(StateInitializationContext context) {
        // Only the older base class of operators does this itself.
        getRuntimeContext().setKeyedStateStore(context.getKeyedStateStore());
    }

    @Override
    public void open() throws Exception {
        KeyedBackend backend =
                new KeyedBackend(getKeyedStateBackend(), timeServiceManager, getRuntimeContext());
        Fold fold = RowUpdater.openFold(spec, getRuntimeContext(), mergeMetrics);
        long cacheSize = spec.cacheSize().getBytes();
        updater =
                new RowUpdater(
                        spec, fold, reports, processingTimeService::getCurrentProcessingTime);
        state = new StateRowStore(backend, updater.stateDescriptor());
        rows =
                backend.keepsObjects() || cacheSize == 0
                        ? state
                        : new CachedRowStore(state, backend, updater.serializer(), cacheSize);
        budget = new HeapBudget(rows, cacheSize);
        held = new HeldOutput<>(spec, out, budget, processingTimeService);
        batcher = new EventBatcher(rows, backend, budget, processingTimeService, this::apply);
        waiting = new WaitingEvents(spec, backend, budget, event -> apply(event, event.time()));
        gate = new PreloadGate(backend, mergeMetrics, checkpointing);
        boolean restored = partitioning.claim(backend);
        if (restored || getRuntimeContext().getTaskInfo().getAttemptNumber() > 0) {
            out.changelog().resumeAfterInterruption();
        }
        if (restored) {
            waiting.restore();
        }
        if (preloads || restored) {
            gate.start(restored);
        }
        if (!preloads) {
            gate.scanEnded();
            gate.open();
        }
        mergeMetrics.gauge("eventsWaiting", waiting::count);
        mergeMetrics.gauge("watermarkLag", this::watermarkLag);
        // Restored events must not depend on further input to be released.
        scheduleWatch(0, false);
    }

    @Override
    void onEvent(Event event, long timestamp) throws Exception {
        if (!flowing) {
            advance();
        }
        if (flowing && event.time() <= releasedTime()) {
            batcher.add(event, timestamp);
        } else {
            waiting.add(event);
        }
    }

    private void apply(Event event, long timestamp) throws IOException {
        RowUpdater.Update update = updater.apply(rows.get(event.key()), event);
        if (update.write()) {
            rows.update(event.key(), update.row());
        }
        if (out.changelog().restates()) {
            update = updater.restated(update, event);
        }
        held.emit(event, update, timestamp);
    }

    /** No event has been applied yet, so the cache is empty and would only slow this down. */
    @Override
    void onPreloadedRow(Event row) throws IOException {
        if (gate.admits(row.key())) {
            state.update(row.key(), updater.initialRow(row));
        }
    }

    @Override
    void onPreloadEnded() throws Exception {
        gate.scanEnded();
        warnOfReplays(gate.rowsLoaded());
        advance();
    }

    @Override
    void onWatermark(int input, long watermark) throws Exception {
        watermarks.advance(input, watermark);
        advance();
    }

    @Override
    void onIdleness(int input, boolean isIdle) throws Exception {
        watermarks.setIdle(input, isIdle);
        advance();
    }

    @Override
    void onAllInputEnded() throws Exception {
        gate.open();
        advance();
        held.flush();
    }

    @Override
    public void prepareSnapshotPreBarrier(long checkpointId) throws IOException {
        batcher.flush();
        held.flush();
    }

    @Override
    public OperatorSnapshotFutures snapshotState(
            long checkpointId,
            long timestamp,
            CheckpointOptions options,
            CheckpointStreamFactory storage)
            throws Exception {
        // A job does not recover from a savepoint, and emits nothing after one that stops it.
        if (!options.getCheckpointType().isSavepoint()) {
            gate.checkpointStarted(checkpointId);
        }
        waiting.snapshot();
        rows.flush();
        budget.rebalance();
        return super.snapshotState(checkpointId, timestamp, options, storage);
    }

    @Override
    public void notifyCheckpointComplete(long checkpointId) throws Exception {
        super.notifyCheckpointComplete(checkpointId);
        if (!gate.isOpen()) {
            gate.checkpointCompleted(checkpointId);
            advance();
        }
    }

    /** Applies the events whose turn has come, and passes the watermark on behind them. */
    private void advance() throws Exception {
        if (!gate.isOpen()) {
            return;
        }
        flowing = true;
        if (idle && !watermarks.isIdle()) {
            idle = false;
            output.emitWatermarkStatus(WatermarkStatus.ACTIVE);
        }
        batcher.flush();
        waiting.releaseUpTo(releasedTime());
        held.emitWatermark(watermarks.combined());
        if (!idle && watermarks.isIdle()) {
            idle = true;
            output.emitWatermarkStatus(WatermarkStatus.IDLE);
        }
    }

    private long releasedTime() {
        return ordersByWatermark ? watermarks.combined() : Long.MAX_VALUE;
    }

    /** Runs now and then, to say why nothing comes out. */
    private void watch(long lastWatermark, boolean wereWaiting) throws Exception {
        advance();
        gate.logProgress();
        boolean areWaiting = gate.isOpen() && waiting.count() > 0;
        if (wereWaiting && areWaiting && watermarks.combined() == lastWatermark) {
            WARNINGS.warn(
                    "{} events wait for a watermark, and none has come for {} s. Every input needs a"
                            + " WATERMARK, and one that can fall silent an idle timeout"
                            + " ('table.exec.source.idle-timeout').",
                    waiting.count(),
                    Reports.WARNING_INTERVAL_MILLIS / 1000);
        }
        scheduleWatch(Reports.WARNING_INTERVAL_MILLIS, areWaiting);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
    private void scheduleWatch(long delay, boolean areWaiting) {
        long watermark = watermarks.combined();
        processingTimeService.registerTimer(now() + delay, due -> watch(watermark, areWaiting));
    }

    /** Milliseconds behind the clock; -1 until there is a watermark. */
    private long watermarkLag() {
        long watermark = watermarks.combined();
        return watermark == Long.MIN_VALUE ? -1 : Math.max(0, now() - watermark);
    }

    private long now() {
        return processingTimeService.getCurrentProcessingTime();
    }
}
