package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.flink.Driver;
import io.flinkmerge.internal.flink.InputProgress;
import io.flinkmerge.internal.flink.KeyQueue;
import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.flink.Subtask;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.flink.UnreadBarriers;
import io.flinkmerge.internal.loading.CheckpointClock;
import io.flinkmerge.internal.loading.Lookups;
import io.flinkmerge.internal.loading.PreloadGate;
import io.flinkmerge.internal.loading.RestartGuard;
import io.flinkmerge.internal.output.DeferredOutput;
import io.flinkmerge.internal.output.HeldChange;
import io.flinkmerge.internal.output.HeldOutput;
import io.flinkmerge.internal.processor.Expiry;
import io.flinkmerge.internal.processor.KeyProcessor;
import io.flinkmerge.internal.processor.ProcessorContext;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.StoredRowSerializer;
import io.flinkmerge.internal.store.EventBatcher;
import io.flinkmerge.internal.store.HeapBudget;
import io.flinkmerge.internal.store.RowHandle;
import io.flinkmerge.internal.store.RowStore;
import io.flinkmerge.internal.waiting.InputWatermarks;
import io.flinkmerge.internal.waiting.Pacer;
import io.flinkmerge.internal.waiting.RecordTimestamps;
import io.flinkmerge.internal.waiting.WaitingEvents;
import io.flinkmerge.mode.Ordering;

import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.metrics.MetricGroup;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

/**
 * Runs the processor in the streaming operator.
 *
 * <ol>
 *   <li>An event waits if the preload is unfinished, or if the watermark or a backlog is ahead.
 *   <li>It is processed with its key's row, which is cached, in state, or looked up.
 *   <li>A change that is held back stays on the heap, and goes to state if it must outlast a
 *       checkpoint.
 * </ol>
 *
 * <p>The watermark follows the events through each of these stages.
 */
final class StreamingDriver implements Driver, ProcessorContext {

    /** However small the cache, this many bytes of events may wait for the preload's checkpoint. */
    private static final long MIN_WAITING_BYTES = 1 << 20;

    /** Held output may take this part of a checkpoint's timeout to leave. The rest is deferred. */
    private static final int FLUSH_SHARE_OF_TIMEOUT = 4;

    /**
     * Encoders settle their own {@code -U} rows. This wait is for those that a restart has
     * orphaned.
     */
    private static final long ORPHAN_WAIT_MILLIS = 10_000;

    private final Subtask<?> subtask;
    private final InputProgress progress;
    private final KeyProcessor processor;
    private final RowStore rows;
    private final HeapBudget budget;
    private final EventBatcher batcher;
    private final InputWatermarks watermarks;
    private final WaitingEvents waiting;
    private final HeldOutput held;
    private final DeferredOutput deferred;
    private final KeyQueue timers;
    private final Settlements settlements;
    private final RestartGuard guard;
    private final PreloadGate gate;
    private final CheckpointClock clock;
    private final @Nullable Lookups lookups;
    private final Pacer pacer;
    private final boolean ordersByWatermark;
    private final boolean timestamped;
    private final long maxWaitingBytes;
    private final long flushTimeout;

    /** Whether events are folded although the gate is closed, as they would not fit the cache. */
    private boolean foldsEarly;

    /** Whether waiting events may be due, so that newer ones must queue behind them. */
    private boolean isBehind = true;

    /** The watermark up to which all events have left {@link #waiting}. */
    private long releasedWatermark = Long.MIN_VALUE;

    private boolean ended;

    /** Whether nothing may be emitted any more, as after a savepoint that stops the job. */
    private boolean finished;

    <T> StreamingDriver(MergePlan<T> plan, Subtask<T> subtask) throws Exception {
        CheckedSpec spec = plan.spec;
        KeyedBackend backend = subtask.backend();
        MetricGroup metrics = Reports.metricGroup(subtask.context());
        boolean restored = plan.partitioning.claim(backend);
        boolean resumed = restored || subtask.context().getTaskInfo().getAttemptNumber() > 0;
        long cacheSize = spec.cacheSize().getBytes();
        Expiry expiry = Expiry.of(spec);
        this.subtask = subtask;
        this.ordersByWatermark = spec.ordering() == Ordering.WATERMARK;
        this.timestamped = plan.output.timestamped();
        this.maxWaitingBytes = Math.max(cacheSize / 2, MIN_WAITING_BYTES);
        this.flushTimeout =
                subtask.jobConfiguration()
                                .get(CheckpointingOptions.CHECKPOINTING_TIMEOUT)
                                .toMillis()
                        / FLUSH_SHARE_OF_TIMEOUT;
        this.clock = new CheckpointClock(spec, subtask, plan.lookup, restored);
        this.progress = InputProgress.behindShuffle(subtask.context(), resumed, now());
        this.processor = plan.openProcessor(subtask, expiry, resumed, this, this::replace);
        StoredRowSerializer serializer = processor.serializer();
        this.rows = RowStore.open(subtask, expiry.rowState(serializer, 0), serializer, cacheSize);
        this.budget = new HeapBudget(rows, cacheSize);
        this.batcher = new EventBatcher(rows, backend, budget, subtask.time(), this::process);
        this.watermarks = new InputWatermarks(plan.eventInputs());
        this.waiting = new WaitingEvents(spec, backend, budget);
        this.deferred = new DeferredOutput(backend, serializer);
        this.held = new HeldOutput(budget, this::emit);
        this.timers = backend.queue("timers");
        this.settlements = new Settlements(spec, this::now, this::caughtUpTo);
        this.guard = plan.restartGuard(subtask.context(), subtask.restoredFrom());
        this.gate = new PreloadGate(spec, subtask, guard, metrics);
        this.pacer = new Pacer(subtask, this::passWatermark);
        guard.checkOwnRestart();
        this.lookups =
                plan.lookup == null
                        ? null
                        : new Lookups(
                                spec,
                                plan.output.mode(),
                                plan.lookup,
                                subtask,
                                new Lookups.Stages(rows, processor, deferred, clock, guard));
        gate.start(plan.preloads(), restored);
        if (restored) {
            waiting.restore();
        }
        pacer.add(this::releaseDeferred);
        pacer.add(this::releaseWaiting);
        pacer.add(this::releaseSettlement);
        pacer.add(this::fireTimer);
        pacer.add(() -> held.releaseOne(ended ? Long.MAX_VALUE : now()));
        if (lookups != null) {
            lookups.addBacklogsTo(pacer, gate);
        } else if (restored) {
            Lookups.checkNoneNeeded(backend);
        }
        metrics.gauge(
                "eventsWaiting", () -> waiting.count() + (lookups == null ? 0 : lookups.count()));
        metrics.gauge("rowsDeferred", deferred::count);
        metrics.gauge("watermarkLag", () -> watermarks.lag(now()));
        // What was restored must not depend on further input to be released.
        pacer.wakeSoon();
        new StallWatch(subtask.time(), gate, watermarks, () -> isBehind ? 0 : waiting.count())
                .start();
    }

    @Override
    public void onEvent(Event event, long timestamp) throws Exception {
        if (isFlowing() && event.time() <= releasedTime() && !(isBehind && waiting.count() > 0)) {
            batcher.add(event, timestamp);
        } else {
            waiting.add(inItsTurn(timestamped ? RecordTimestamps.attach(event, timestamp) : event));
            if (!isFlowing() && gate.isLoaded() && waiting.bytes() > maxWaitingBytes) {
                foldsEarly = true;
                advance();
            }
        }
        pacer.onRecord();
    }

    @Override
    public void onPreloadedRow(Event row) throws IOException {
        if (gate.admits(row.key())) {
            rows.put(row.key(), processor.initialRow(row));
            if (lookups != null) {
                lookups.notePreloaded(row.key());
            }
        }
    }

    @Override
    public void onPreloadEnded() throws Exception {
        gate.scanEnded();
        foldsEarly = waiting.bytes() > maxWaitingBytes;
        advance();
    }

    @Override
    public void onWatermark(int input, long watermark) throws Exception {
        watermarks.advance(input, watermark);
        advance();
    }

    @Override
    public void onIdleness(int input, boolean idle) throws Exception {
        watermarks.setIdle(input, idle);
        advance();
    }

    @Override
    public void onAllInputEnded() throws Exception {
        gate.openEarly();
        if (lookups != null) {
            lookups.inputEnded();
        }
        batcher.flush();
        UnreadBarriers barriers = subtask.barriersAfter(guard.lastCheckpoint());
        do {
            pacer.drain(barriers);
        } while (drainLookups());
        ended = true;
        pacer.drain(barriers);
        processor.finish();
        finished = true;
    }

    @Override
    public void beforeBarrier() throws Exception {
        batcher.flush();
        drainLookups();
        long deadline = now() + flushTimeout;
        for (HeldChange change = held.oldest(); change != null; change = held.oldest()) {
            if (now() > deadline) {
                deferred.defer(change.key, DeferredOutput.ANY_TIME);
            }
            held.release(change);
        }
        processor.flush();
        passWatermark();
    }

    @Override
    public void onSnapshot(long id, Snapshot kind) throws Exception {
        guard.checkpointStarted(id);
        gate.snapshot(id, kind);
        clock.snapshot(id, kind);
        finished |= kind == Snapshot.STOP;
        waiting.snapshot();
        rows.snapshot();
        budget.rebalance();
    }

    @Override
    public void onCheckpointComplete(long id) throws Exception {
        clock.checkpointCompleted(id);
        if (finished) {
            return;
        }
        if (gate.opensWith(id)) {
            advance();
        } else if (lookups != null) {
            // This call may come from within a sink that is waiting to take a row.
            pacer.wakeSoon();
        }
    }

    @Override
    public void close() {
        if (lookups != null) {
            lookups.close();
        }
        processor.close();
    }

    @Override
    public long now() {
        return clock.now();
    }

    /** Under lookups it does no harm if a row expires a tick of the pacer too soon. */
    @Override
    public long rowTime() {
        return lookups == null ? now() : clock.recent();
    }

    @Override
    public void setTimer(Key key, long time) {
        timers.add(key, time);
        pacer.wakeAt(time);
    }

    @Override
    public long caughtUpTo() {
        if (ended) {
            return Long.MAX_VALUE;
        }
        boolean eventsWait =
                (isBehind && waiting.count() > 0) || (lookups != null && lookups.awaitsReloads());
        return eventsWait ? Long.MIN_VALUE : progress.caughtUpTo(now());
    }

    @Override
    public long retractionWait() {
        return ordersByWatermark ? ChangeEvents.RETRACTION_WAIT_MILLIS : ORPHAN_WAIT_MILLIS;
    }

    @Override
    public boolean holdsBack(Key key) throws IOException {
        return !gate.isOpen() || deferred.defers(key);
    }

    @Override
    public @Nullable HeldChange held(RowHandle row) {
        return held.get(row.key());
    }

    @Override
    public void hold(HeldChange change) throws IOException {
        pacer.wakeAt(change.due());
        held.hold(change);
    }

    private void process(Event event, long timestamp) throws Exception {
        if (!settlements.takes(event)) {
            fold(event, timestamp);
        }
    }

    private void fold(Event event, long timestamp) throws Exception {
        if (lookups == null) {
            processor.process(rows.read(event.key()), event, timestamp);
            return;
        }
        lookups.process(event, timestamped ? timestamp : Tasks.NO_TIMESTAMP);
        if (lookups.awaitsAnswers()) {
            pacer.wakeSoon();
        }
    }

    private boolean drainLookups() throws Exception {
        return lookups != null && lookups.drain();
    }

    private void replace(Key key, @Nullable StoredRow row) throws IOException {
        if (lookups == null) {
            rows.put(key, row);
        } else {
            lookups.put(key, row);
        }
    }

    private void emit(HeldChange change) throws IOException {
        if (!gate.isOpen()) {
            deferred.defer(change.key, DeferredOutput.ANY_TIME);
        }
        if (!deferred.keeps(change)) {
            processor.emit(change);
        }
    }

    /** Starts on whatever a watermark or the gate has made due. */
    private void advance() throws Exception {
        batcher.flush();
        isBehind = true;
        pacer.step();
    }

    private boolean releaseWaiting() throws Exception {
        if (!isFlowing()) {
            return false;
        }
        Event event = waiting.poll(releasedTime());
        isBehind = event != null;
        if (event == null) {
            releasedWatermark = watermarks.combined();
            return false;
        }
        process(event, RecordTimestamps.of(event));
        return true;
    }

    private boolean releaseDeferred() throws Exception {
        long upTo = ended ? Long.MAX_VALUE : clock.durableBefore() - 1;
        HeldChange change = gate.isOpen() ? deferred.releaseOne(upTo) : null;
        if (change == null) {
            return false;
        }
        held.moveInto(change);
        if (lookups == null) {
            processor.emit(change);
        } else {
            lookups.emitDeferred(change);
        }
        return true;
    }

    private boolean releaseSettlement() throws Exception {
        Event settlement = settlements.poll();
        if (settlement != null) {
            batcher.flush();
            fold(settlement, Tasks.NO_TIMESTAMP);
        }
        return settlement != null;
    }

    private boolean fireTimer() throws Exception {
        KeyQueue.Entry timer = isFlowing() ? timers.poll(ended ? Long.MAX_VALUE : now()) : null;
        if (timer != null) {
            batcher.flush();
            processor.onTimer(
                    lookups == null ? rows.read(timer.key()) : lookups.read(timer.key()),
                    timer.time());
        }
        return timer != null;
    }

    private void passWatermark() {
        if (gate.isOpen()) {
            long processed = lookups == null ? releasedWatermark : lookups.pass(releasedWatermark);
            long watermark = deferred.pass(held.pass(processed));
            if (!watermarks.isIdle()) {
                subtask.setIdle(false);
            }
            subtask.emitWatermark(watermark);
            if (watermarks.isIdle() && watermark == watermarks.combined()) {
                subtask.setIdle(true);
            }
        }
        pacer.wakeAt(held.nextDue());
        if (lookups != null && lookups.awaitsAnswers()) {
            pacer.wakeSoon();
        }
    }

    private boolean isFlowing() {
        return gate.isOpen() || foldsEarly;
    }

    private long releasedTime() {
        return ordersByWatermark ? watermarks.combined() : Long.MAX_VALUE;
    }

    /**
     * An event goes behind all that were due before it came: those that the watermark has released,
     * or those that were restored from a job which ordered by watermark.
     */
    private Event inItsTurn(Event event) {
        long turn = waiting.latestTime();
        if (ordersByWatermark) {
            turn = isFlowing() ? watermarks.combined() : Event.NO_TIME;
        }
        return event.time() < turn
                ? new Event(
                        event.key(),
                        event.kind(),
                        turn,
                        event.sequence(),
                        event.layout(),
                        event.cells())
                : event;
    }
}
