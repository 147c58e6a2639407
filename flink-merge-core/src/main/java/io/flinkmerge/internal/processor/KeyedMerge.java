package io.flinkmerge.internal.processor;

import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.output.Changelog;
import io.flinkmerge.internal.output.OutputSpec;
import io.flinkmerge.internal.processor.RowUpdater.Update;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.rejects.Rejection;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

import static java.util.Objects.requireNonNull;

/**
 * One subtask of the merge function. A function can reach the current key's state only, so it
 * cannot cache rows or hold events on the heap: all that it keeps is in state, behind timers.
 */
public final class KeyedMerge<T> {

    /** Fires when the input ends, as processing-time timers then never do. */
    private static final long END_OF_INPUT = Long.MAX_VALUE;

    /** What the function's context offers for one call. */
    public record Call<T>(TimerService timers, Collector<T> out, Consumer<Rejection> rejects) {}

    private final Fold fold;
    private final RowUpdater updater;
    private final Changelog<T> changelog;
    private final SpilledEvents waiting;
    private final ValueState<StoredRow> rows;

    /** While a key's output is held back, when the hold ends. */
    private final ValueState<Long> heldUntil;

    /** The row that the output showed when the hold began, if any. */
    private final ValueState<StoredRow> heldSince;

    private final long flushInterval;
    private @Nullable Call<T> call;

    public KeyedMerge(CheckedSpec spec, OutputSpec<T> format, RuntimeContext context)
            throws Exception {
        MetricGroup metrics = context.getMetricGroup().addGroup(Reports.METRIC_GROUP);
        LongSupplier clock = () -> call().timers().currentProcessingTime();
        Reports reports = new Reports(spec, metrics, clock, r -> call().rejects().accept(r));
        fold = RowUpdater.openFold(spec, context, metrics);
        updater = new RowUpdater(spec, fold, reports, clock);
        changelog = new Changelog<>(format, context.getUserCodeClassLoader());
        waiting = new SpilledEvents(spec, context);
        rows = context.getState(updater.stateDescriptor());
        heldUntil = context.getState(new ValueStateDescriptor<>("held-until", Types.LONG));
        heldSince =
                context.getState(new ValueStateDescriptor<>("held-since", updater.serializer()));
        flushInterval = spec.flushInterval().toMillis();
    }

    /** See {@link Changelog#resumeAfterInterruption()}. */
    public void resumeAfterInterruption() {
        changelog.resumeAfterInterruption();
    }

    public void onEvent(Event event, Call<T> current) throws Exception {
        call = current;
        if (event.time() <= current.timers().currentWatermark()) {
            apply(event);
        } else if (waiting.add(event)) {
            current.timers().registerEventTimeTimer(event.time());
        }
    }

    public void onTimer(TimeDomain domain, long time, Call<T> current) throws Exception {
        call = current;
        if (domain == TimeDomain.EVENT_TIME) {
            waiting.release(time, this::apply);
        }
        if ((domain == TimeDomain.PROCESSING_TIME || time == END_OF_INPUT)
                && heldUntil.value() != null) {
            release();
        }
    }

    private void apply(Event event) throws Exception {
        StoredRow stored = rows.value();
        if (stored != null
                && fold.belongsToAnotherKey(updater.serializer().cellsOf(stored), event)) {
            throw new FlinkRuntimeException(
                    "Two primary keys met under one stream key. Key the stream by the merge's primary key.");
        }
        Update update = updater.apply(stored, event);
        if (update.write()) {
            rows.update(update.row());
        }
        if (changelog.restates()) {
            update = updater.restated(update, event);
            StoredRow lastEmitted = heldUntil.value() == null ? stored : heldSince.value();
            if (update.changesOutput()
                    && update.shownAfter() == null
                    && updater.shown(lastEmitted) == null) {
                // A hold would end with no row on either side, and so with nothing to delete.
                changelog.emit(update.shownBefore(), null, call().out());
                return;
            }
        }
        boolean retracts = event.kind() == RowKind.UPDATE_BEFORE;
        if (heldUntil.value() != null) {
            if (flushInterval == 0 && event.kind() == RowKind.UPDATE_AFTER) {
                release();
            }
        } else if (update.changesOutput() && (retracts || flushInterval > 0)) {
            heldSince.update(update.shownBefore() == null ? null : stored);
            holdFor(Math.max(flushInterval, retracts ? RowUpdater.RETRACTION_GRACE_MILLIS : 0));
        } else {
            changelog.emit(update.shownBefore(), update.shownAfter(), call().out());
        }
    }

    private void holdFor(long millis) throws IOException {
        TimerService timers = call().timers();
        long due = timers.currentProcessingTime() + millis;
        heldUntil.update(due);
        timers.registerProcessingTimeTimer(due);
        timers.registerEventTimeTimer(END_OF_INPUT);
    }

    private void release() throws Exception {
        TimerService timers = call().timers();
        timers.deleteProcessingTimeTimer(heldUntil.value());
        if (waiting.count(END_OF_INPUT) == 0) {
            timers.deleteEventTimeTimer(END_OF_INPUT);
        }
        changelog.emit(updater.shown(heldSince.value()), updater.shown(rows.value()), call().out());
        heldUntil.clear();
        heldSince.clear();
    }

    private Call<T> call() {
        return requireNonNull(call);
    }
}
