package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.fold.Pages;
import io.flinkmerge.internal.inbox.RecordTimestamps;
import io.flinkmerge.internal.inbox.RetractionWait;
import io.flinkmerge.internal.inbox.SpilledEvents;
import io.flinkmerge.internal.outbox.Changelog;
import io.flinkmerge.internal.outbox.OutputSpec;
import io.flinkmerge.internal.outbox.StateOutbox;
import io.flinkmerge.internal.processor.Folding;
import io.flinkmerge.internal.processor.KeyProcessor;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.processor.Retention;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.StoredRowSerializer;
import io.flinkmerge.internal.store.RowHandle;
import io.flinkmerge.internal.store.StateHandle;
import io.flinkmerge.internal.store.StatePages;
import io.flinkmerge.rejects.Rejection;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.streaming.api.TimeDomain;
import org.apache.flink.streaming.api.TimerService;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.apache.flink.util.FlinkRuntimeException;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Map;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/**
 * Runs a merge in a keyed function. A function can reach the current key's state only, so it cannot
 * cache rows or hold anything on the heap: all that it keeps is in state, behind timers.
 */
public final class FunctionDriver<T> {

    /** Fires when the input ends, as processing-time timers then never do. */
    private static final long END_OF_INPUT = Long.MAX_VALUE;

    /** How often a key with an open retraction asks whether that is final. */
    private static final long RETRACTION_CHECK_MILLIS = 1000;

    /** Stands for the key in a timer's call, which knows only the stream's own. */
    private static final Key CURRENT_KEY = Key.of(new byte[0]);

    /** What the function's context offers for one call. */
    public record Call<T>(TimerService timers, Collector<T> out, Predicate<Rejection> rejects) {}

    private final Folding folding;
    private final ChangeEvents changeEvents;
    private final SpilledEvents waiting;
    private final RetractionWait wait;
    private final ValueState<@Nullable StoredRow> rows;
    private final StateOutbox outbox;
    private final KeyProcessor processor;
    private @Nullable Call<T> call;

    /**
     * Opens the driver of a subtask.
     *
     * @param resumed whether an earlier attempt may have written beyond the state of this one
     */
    public FunctionDriver(
            CheckedSpec spec, OutputSpec<T> output, RuntimeContext context, boolean resumed)
            throws Exception {
        RowLayout layout = new RowLayout(spec);
        StoredRowSerializer serializer = new StoredRowSerializer(layout.layout());
        Retention retention = Retention.of(spec);
        Pages pages = new StatePages(layout, serializer, context).of(() -> {});
        Reports reports =
                new Reports(
                        layout,
                        Map.of(),
                        Reports.metricGroup(context),
                        this::now,
                        reject -> call().rejects().test(reject));
        long flushMillis = spec.flushInterval().toMillis();
        folding =
                Folding.open(
                        layout,
                        serializer,
                        retention,
                        context,
                        this::now,
                        key -> pages,
                        null,
                        reports);
        changeEvents = layout.changeEvents();
        waiting = new SpilledEvents(layout, context);
        wait = new RetractionWait(context, this::now, resumed);
        // A row that is gone when its change is due would be taken for deleted.
        rows =
                context.getState(
                        retention.rowState(serializer, flushMillis + RetractionWait.MILLIS));
        Changelog changelog =
                new Changelog(
                        layout,
                        output,
                        context.getUserCodeClassLoader(),
                        (record, timestamp) -> Tasks.collect(call().out(), record, timestamp),
                        resumed);
        outbox =
                new StateOutbox(
                        context, serializer, flushMillis, resumed, this::setTimerIn, changelog);
        processor = new KeyProcessor(folding, this::now, outbox);
    }

    public void onEvent(Event event, long timestamp, Call<T> current) throws Exception {
        call = current;
        if (event.time() <= current.timers().currentWatermark()) {
            process(event, timestamp);
        } else if (waiting.add(RecordTimestamps.attach(event, timestamp))) {
            current.timers().registerEventTimeTimer(event.time());
        }
    }

    public void onTimer(TimeDomain domain, long time, Call<T> current) throws Exception {
        call = current;
        if (domain == TimeDomain.EVENT_TIME) {
            SpilledEvents.Release due = waiting.release(time);
            for (Event event = due.poll(); event != null; event = due.poll()) {
                process(event, RecordTimestamps.of(event));
            }
        }
        if (domain == TimeDomain.PROCESSING_TIME || time == END_OF_INPUT) {
            RowHandle row = row(CURRENT_KEY);
            boolean staysOpen = settle(row, time == END_OF_INPUT);
            outbox.release(time, row);
            if (outbox.isEmpty() && !staysOpen && !waiting.hasEventsAt(END_OF_INPUT)) {
                current.timers().deleteEventTimeTimer(END_OF_INPUT);
            }
        }
    }

    public void onBarrier() {
        if (call != null) {
            wait.barrierIsRead();
        }
    }

    private void process(Event event, long timestamp) throws IOException {
        RowHandle row = row(event.key());
        StoredRow stored = row.get();
        if (stored != null
                && folding.fold()
                        .belongsToAnotherKey(folding.serializer().cellsOf(stored), event)) {
            throw new FlinkRuntimeException(
                    "Two primary keys met under one stream key. Key the stream by the merge's primary key.");
        }
        if (changeEvents.isRetraction(event)) {
            setTimerIn(RETRACTION_CHECK_MILLIS);
            processor.process(row, changeEvents.openedAt(event, wait.now()), timestamp);
        } else {
            processor.process(row, event, timestamp);
        }
    }

    /** Settles the retractions that are final, and says whether any stays open. */
    private boolean settle(RowHandle row, boolean ended) throws IOException {
        if (hasOpenRetraction(row)) {
            wait.inputIsRead();
            long upTo = ended ? Long.MAX_VALUE : wait.finalUpTo(RowKind.UPDATE_BEFORE);
            processor.process(row, changeEvents.settlement(row.key(), upTo), Tasks.NO_TIMESTAMP);
        }
        boolean staysOpen = hasOpenRetraction(row);
        if (staysOpen) {
            setTimerIn(RETRACTION_CHECK_MILLIS);
        }
        return staysOpen;
    }

    private boolean hasOpenRetraction(RowHandle row) {
        StoredRow stored = row.get();
        return stored != null
                && folding.fold().hasOpenRetraction(folding.serializer().cellsOf(stored));
    }

    private long setTimerIn(long delay) {
        long time = now() + delay;
        call().timers().registerProcessingTimeTimer(time);
        call().timers().registerEventTimeTimer(END_OF_INPUT);
        return time;
    }

    private long now() {
        return call().timers().currentProcessingTime();
    }

    private RowHandle row(Key key) throws IOException {
        return new StateHandle(key, rows.value(), rows::update);
    }

    private Call<T> call() {
        return requireNonNull(call);
    }
}
