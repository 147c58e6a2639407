package io.flinkmerge.internal.processor;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.outbox.Change;
import io.flinkmerge.internal.outbox.Outbox;
import io.flinkmerge.internal.outbox.UnknownRows;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;
import io.flinkmerge.internal.store.RowHandle;

import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.function.LongSupplier;

import static java.util.Objects.requireNonNull;

/**
 * Takes an event to its key's next row: folds it, accounts for it, stores the row, and hands the
 * change to the outbox. A row that has expired counts as missing.
 */
public final class KeyProcessor {

    private final Fold fold;
    private final StoredRowSerializer serializer;
    private final Retention retention;
    private final LongSupplier clock;
    private final Reports reports;
    private final Outbox outbox;
    private final OutputRows outputRows;
    private final UnknownRows unknownRows;
    private final ChangeEvents changeEvents;
    private long latestTimestamp = Tasks.NO_TIMESTAMP;

    /**
     * Opens the processor of a subtask.
     *
     * @param clock the processing time that a changed row is stored with
     */
    public KeyProcessor(Folding folding, LongSupplier clock, Outbox outbox) {
        this.fold = folding.fold();
        this.serializer = folding.serializer();
        this.retention = folding.retention();
        this.reports = folding.reports();
        this.clock = clock;
        this.outbox = outbox;
        this.outputRows = new OutputRows(folding.layout());
        this.unknownRows = new UnknownRows(folding.layout());
        this.changeEvents = folding.layout().changeEvents();
    }

    /** Folds an event into the row. Its change has the timestamp of the event's record. */
    public void process(RowHandle row, Event event, long timestamp) throws IOException {
        // The watermark has passed a retraction when it is settled, so it takes the stream's time.
        boolean settles = changeEvents.isSettlement(event);
        latestTimestamp = Math.max(latestTimestamp, timestamp);
        StoredRow stored = row.get();
        long now = rowTime();
        byte[] before =
                stored == null || (!settles && retention.hasExpired(stored, now))
                        ? null
                        : serializer.cellsOf(stored);
        FoldResult result = fold.apply(before, event);
        reports.record(event, before, result);
        byte[] after = result.row();
        boolean accepted = result.outcome().isAccepted();
        // A time from a job that had a time to live must not outlast the event either.
        boolean timed = stored != null && (now != StoredRow.UNTIMED || stored.acceptedAt() != now);
        if (after != before || (accepted && timed)) {
            row.set(rowOf(after, now));
        }
        // The target still holds a row that has expired here, or one from before a restart.
        boolean mayBeUnknown =
                accepted
                        && ((outbox.repeats() && after != before)
                                || (retention.expires()
                                        && (before == null || (settles && after != before))));
        // An earlier attempt may also have taken the first half of an update for a delete.
        boolean mayBeDeleted = accepted && outbox.repeats() && changeEvents.recordsIn(event) == 2;
        if (after != before || mayBeUnknown || mayBeDeleted) {
            emit(event, before, after, mayBeUnknown, settles ? streamTime() : timestamp);
        }
    }

    /** Stores and emits a row that a statement has made of another. */
    public void replace(
            RowHandle row, Event event, byte @Nullable [] before, byte @Nullable [] after)
            throws IOException {
        row.set(rowOf(after, rowTime()));
        emit(event, before, after, false, Tasks.NO_TIMESTAMP);
    }

    /** Emits a row as it is, or its delete, to a target that may be ahead of state. */
    public void rewrite(RowHandle row) throws IOException {
        byte[] cells = serializer.cellsOf(requireNonNull(row.get()));
        row.set(rowOf(cells, rowTime()));
        boolean exists = outputRows.of(cells) != null;
        outbox.add(
                new Change(
                        row.key(),
                        exists ? cells : unknownRows.like(cells),
                        exists ? cells : null,
                        streamTime(),
                        false));
    }

    /** What to store for a row that was read from the target. */
    public @Nullable StoredRow initialRow(Event record) {
        byte[] cells = fold.targetRows().initial(record);
        reports.noteRow(record.key(), "read from the target", cells);
        return rowOf(cells, rowTime());
    }

    private void emit(
            Event event,
            byte @Nullable [] before,
            byte @Nullable [] after,
            boolean mayBeUnknown,
            long timestamp)
            throws IOException {
        Cell from = outputRows.of(before);
        Cell to = outputRows.of(after);
        boolean differs = !Cell.same(from, to);
        if (differs) {
            reports.countRow(from != null, to != null);
        }
        byte[] shown = from == null ? null : before;
        if (from == null && to == null) {
            if (!mayBeUnknown
                    || !fold.mayDelete(event)
                    || (changeEvents.isExpiry(event) && fold.targetRows().isPresent(after))) {
                return;
            }
            shown =
                    unknownRows.like(
                            event.kind() == RowKind.UPDATE_BEFORE && before != null
                                    ? before
                                    : event.cells());
        } else if (!differs && (changeEvents.isRetraction(event) || changeEvents.isExpiry(event))) {
            return;
        }
        outbox.add(
                new Change(event.key(), shown, to == null ? null : after, timestamp, to == null));
    }

    private long streamTime() {
        return latestTimestamp == Tasks.NO_TIMESTAMP ? clock.getAsLong() : latestTimestamp;
    }

    private long rowTime() {
        return retention.timesRows() ? clock.getAsLong() : StoredRow.UNTIMED;
    }

    private @Nullable StoredRow rowOf(byte @Nullable [] cells, long now) {
        return cells == null ? null : serializer.rowOf(cells, now);
    }
}
