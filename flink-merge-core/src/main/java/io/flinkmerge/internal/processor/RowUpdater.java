package io.flinkmerge.internal.processor;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.output.Changelog;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.StateTtlConfig;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.table.functions.FunctionContext;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Takes one event from a stored row to the next: expiry, the fold, and the reports. */
public final class RowUpdater {

    /** How long a {@code -U} waits for its {@code +U} before it is emitted as a delete. */
    public static final long RETRACTION_GRACE_MILLIS = 1000;

    private static final long NO_EXPIRY = 0;

    /**
     * The effect of an event.
     *
     * @param write whether {@code row} must replace what is stored, null meaning nothing
     * @param shownBefore what the output held for the key; like the next, null if that is nothing
     *     or does not matter because the row is the same
     */
    public record Update(
            boolean write,
            @Nullable StoredRow row,
            @Nullable Cell shownBefore,
            @Nullable Cell shownAfter) {

        public boolean changesOutput() {
            return shownBefore != null || shownAfter != null;
        }
    }

    private static final Update NOTHING = new Update(false, null, null, null);

    private final Fold fold;
    private final OutputRows view;
    private final Reports reports;
    private final StoredRowSerializer serializer;
    private final LongSupplier clock;
    private final long timeToLive;

    public RowUpdater(CheckedSpec spec, Fold fold, Reports reports, LongSupplier clock) {
        this.fold = fold;
        this.view = new OutputRows(spec);
        this.reports = reports;
        this.serializer = new StoredRowSerializer(new RowLayout(spec).layout());
        this.clock = clock;
        this.timeToLive = spec.stateTtl().map(Duration::toMillis).orElse(NO_EXPIRY);
    }

    /** Opens the fold of a subtask, with its gauge. */
    public static Fold openFold(CheckedSpec spec, RuntimeContext context, MetricGroup metrics)
            throws Exception {
        Fold fold = new Fold(spec, new FunctionContext(context));
        metrics.gauge("strategiesDisabled", fold::disabledStrategies);
        return fold;
    }

    /**
     * Describes the state of rows. A cache may write a row later than it was changed, so Flink's
     * time to live only frees the space; when a row is forgotten is decided in {@link #apply}.
     */
    public ValueStateDescriptor<StoredRow> stateDescriptor() {
        ValueStateDescriptor<StoredRow> descriptor = new ValueStateDescriptor<>("rows", serializer);
        if (timeToLive != NO_EXPIRY) {
            descriptor.enableTimeToLive(
                    StateTtlConfig.newBuilder(Duration.ofMillis(timeToLive)).build());
        }
        return descriptor;
    }

    public StoredRowSerializer serializer() {
        return serializer;
    }

    public Update apply(@Nullable StoredRow stored, Event event) {
        long now = now();
        byte[] before =
                stored == null || hasExpired(stored, now) ? null : serializer.cellsOf(stored);
        FoldResult result = fold.apply(before, event);
        reports.record(event, result);
        byte[] after = result.row();
        if (timeToLive != NO_EXPIRY
                && before == null
                && result.outcome().isAccepted()
                && fold.isDelete(event)) {
            // The target still holds a row that has expired here.
            return new Update(true, rowOf(after, now), view.keyOf(event.cells()), null);
        }
        if (after != before) {
            return new Update(true, rowOf(after, now), view.of(before), view.of(after));
        }
        // A time from a job that had a time to live must not outlast the event either.
        boolean timed =
                timeToLive != NO_EXPIRY
                        || (stored != null && stored.acceptedAt() != StoredRow.UNTIMED);
        boolean renews = timed && after != null && result.outcome().isAccepted();
        return renews ? new Update(true, rowOf(after, now), null, null) : NOTHING;
    }

    /**
     * The update for a target that {@linkplain Changelog#restates() may be ahead of state}: a new
     * tombstone deletes the row, whether or not one was shown.
     */
    public Update restated(Update update, Event event) {
        return update.write() && !update.changesOutput() && shown(update.row()) == null
                ? new Update(true, update.row(), view.keyOf(event.cells()), null)
                : update;
    }

    /** What to store for a record of the preload. */
    public @Nullable StoredRow initialRow(Event initial) {
        return rowOf(fold.initialRow(initial), now());
    }

    /** What the output holds for a row, or would if nothing were held back. */
    public @Nullable Cell shown(@Nullable StoredRow stored) {
        return stored == null ? null : view.of(serializer.cellsOf(stored));
    }

    private long now() {
        return timeToLive == NO_EXPIRY ? StoredRow.UNTIMED : clock.getAsLong();
    }

    private boolean hasExpired(StoredRow stored, long now) {
        return timeToLive != NO_EXPIRY
                && stored.acceptedAt() != StoredRow.UNTIMED
                && now - stored.acceptedAt() >= timeToLive;
    }

    private @Nullable StoredRow rowOf(byte @Nullable [] cells, long now) {
        return cells == null ? null : serializer.rowOf(cells, now);
    }
}
