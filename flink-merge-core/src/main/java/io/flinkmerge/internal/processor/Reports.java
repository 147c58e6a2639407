package io.flinkmerge.internal.processor;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellJson;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.FoldResult.Outcome;
import io.flinkmerge.internal.fold.KeyText;
import io.flinkmerge.internal.fold.Problem;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventEncoder;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.KeyForm;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.rejects.RejectReason;
import io.flinkmerge.rejects.Rejection;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.time.Instant;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/** Accounts for every event: counters, rate-limited warnings and the rejects output. */
public final class Reports {

    private static final Logger LOG = LoggerFactory.getLogger(Reports.class);

    public static final long WARNING_INTERVAL_MILLIS = 10_000;

    /** Up to this size, an event's JSON is not measured before it is made. */
    private static final int SHORT_EVENT_BYTES = 1 << 16;

    /** The user's own rules ask for the first two, and the last loses nothing. */
    private static final Set<RejectReason> HARMLESS =
            EnumSet.of(
                    RejectReason.STALE, RejectReason.PARTIAL_FAMILY, RejectReason.INCOMPLETE_ROW);

    private final Counter applied;
    private final Counter unchanged;
    private final Counter rejected;
    private final Counter deletesIgnored;
    private final Counter rowsInserted;
    private final Counter rowsUpdated;
    private final Counter rowsDeleted;
    private final Map<RejectReason, Counter> byReason = new EnumMap<>(RejectReason.class);
    private final Map<RejectReason, Long> nextWarning = new EnumMap<>(RejectReason.class);
    private final KeyTrace trace;
    private final ChangeEvents changeEvents;
    private final KeyText keyText;
    private final RowType eventType;
    private final RowType keyType;
    private final long maxJsonLength;
    private final int errorColumn;
    private final LongSupplier clock;
    private final @Nullable Predicate<Rejection> rejects;
    private final boolean acceptsLoss;

    /**
     * Registers the counters.
     *
     * @param keyForms the forms that keys have in events, if the target holds spellings equal
     * @param rejects emits a reject, and says whether anything reads it; null if nothing does
     */
    public Reports(
            RowLayout layout,
            Map<String, KeyForm> keyForms,
            MetricGroup metrics,
            LongSupplier clock,
            @Nullable Predicate<Rejection> rejects) {
        CheckedSpec spec = layout.spec();
        this.acceptsLoss = spec.statesErrorPolicy();
        this.applied = metrics.counter("eventsApplied");
        this.unchanged = metrics.counter("eventsUnchanged");
        this.rejected = metrics.counter("eventsRejected");
        this.deletesIgnored = metrics.counter("deletesIgnored");
        this.rowsInserted = metrics.counter("rowsInserted");
        this.rowsUpdated = metrics.counter("rowsUpdated");
        this.rowsDeleted = metrics.counter("rowsDeleted");
        for (RejectReason reason : RejectReason.values()) {
            byReason.put(reason, metrics.addGroup("reason", reason.name()).counter("events"));
        }
        this.trace = new KeyTrace(layout, keyForms);
        this.changeEvents = layout.changeEvents();
        this.keyText = new KeyText(spec);
        this.eventType = layout.events().layout().columnType();
        this.keyType = Key.layout(spec).columnType();
        this.maxJsonLength = spec.maxRowSize().getBytes() + EventEncoder.WHOLE_REJECT_SIZE;
        this.errorColumn = spec.errorColumn().map(Column::position).orElse(-1);
        this.clock = clock;
        this.rejects = rejects;
    }

    /** The group of all the merge's metrics. */
    public static MetricGroup metricGroup(RuntimeContext context) {
        return context.getMetricGroup().addGroup("merge");
    }

    /** Accounts for an event that has met the given row. */
    public void record(Event event, byte @Nullable [] before, FoldResult result) {
        int records = changeEvents.recordsIn(event);
        if (records == 0) {
            trace.changed(
                    event.key(),
                    changeEvents.isExpiry(event)
                            ? "its expiry was checked"
                            : "its retraction has stayed alone",
                    result.row());
        } else {
            trace.folded(event, before, result);
            counterOf(result.outcome()).inc();
        }
        if (records == 2) {
            (result.outcome() == Outcome.APPLIED ? applied : unchanged).inc();
        }
        if (result.outcome() == Outcome.DELETE_IGNORED) {
            deletesIgnored.inc();
        }
        report(event, result);
    }

    /** Accounts for an event that needs no fold. */
    public void skip(Event event, String why) {
        trace.noted(event, why);
        unchanged.inc();
    }

    /** For a change that no event made. */
    public void noteRow(Key key, String cause, byte @Nullable [] row) {
        trace.changed(key, cause, row);
    }

    /** Whether anything may read the rejects. */
    public boolean emitsRejects() {
        return rejects != null;
    }

    /** Counts a change of an output row. */
    public void countRow(boolean existed, boolean exists) {
        (!existed ? rowsInserted : exists ? rowsUpdated : rowsDeleted).inc();
    }

    /** Reports the problems of a result without counting an event. */
    public void report(Event event, FoldResult result) {
        if (result.problems().isEmpty()) {
            return;
        }

        long now = clock.getAsLong();
        result.problems().forEach(problem -> countAndWarn(event.key(), problem, now));
        if (rejects == null) {
            result.problems().forEach(problem -> failIfLost(event, problem));
            return;
        }
        String json = jsonOf(event);
        // The JSON has no place for the kind, and a replay needs it.
        String kind = event.kind() == RowKind.DELETE ? "-D row: " : "";
        boolean wasApplied = result.outcome() == Outcome.APPLIED;
        for (Problem problem : result.problems()) {
            Rejection rejection =
                    new Rejection(
                            problem.reason(),
                            kind + problem.detail(),
                            json,
                            wasApplied,
                            Instant.ofEpochMilli(now));
            if (!rejects.test(rejection)) {
                failIfLost(event, problem);
            }
        }
    }

    /** For a problem that nothing reads. */
    private void failIfLost(Event event, Problem problem) {
        if (!acceptsLoss && !HARMLESS.contains(problem.reason())) {
            throw Tasks.fatal(
                    String.format(
                            "%s at key %s: %.1000s. Nothing takes rejected events, so this one would be lost. Set 'rejects.connector' to keep them, or to 'blackhole' to drop them. In DataStream, read the side output Rejection.TAG.",
                            problem.reason(), keyText.of(event.key()), problem.detail()));
        }
    }

    /** Escaping can make a text six times as long. Such an event is shown by its key alone. */
    private String jsonOf(Event event) {
        Cell cells = Cell.of(withoutError(event.cells()));
        if (cells.length() < SHORT_EVENT_BYTES || CellJson.fits(eventType, cells, maxJsonLength)) {
            return CellJson.of(eventType, cells);
        }
        Cell key = Cell.of(event.key().bytes());
        return key.length() > 0 && CellJson.fits(keyType, key, SHORT_EVENT_BYTES)
                ? CellJson.of(keyType, key)
                : "{}";
    }

    /** The text of the error column is the reject's detail already. */
    private byte[] withoutError(byte[] event) {
        if (errorColumn < 0) {
            return event;
        }
        RowEditor editor = new RowEditor(errorColumn + 1).edit(event);
        editor.replace(errorColumn).writeAbsent();
        return editor.build();
    }

    private Counter counterOf(Outcome outcome) {
        return switch (outcome) {
            case APPLIED -> applied;
            case REJECTED -> rejected;
            case UNCHANGED, SKIPPED, UNMATCHED, DELETE_IGNORED -> unchanged;
        };
    }

    private void countAndWarn(Key key, Problem problem, long now) {
        Counter counter = requireNonNull(byReason.get(problem.reason()));
        counter.inc();
        if (now >= nextWarning.getOrDefault(problem.reason(), Long.MIN_VALUE)) {
            nextWarning.put(problem.reason(), now + WARNING_INTERVAL_MILLIS);
            LOG.warn(
                    "{} at key {}: {} ({} so far in this subtask)",
                    problem.reason(),
                    keyText.of(key),
                    problem.summary(),
                    counter.getCount());
        }
    }
}
