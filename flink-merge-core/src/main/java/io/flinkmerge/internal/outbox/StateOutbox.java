package io.flinkmerge.internal.outbox;

import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;
import io.flinkmerge.internal.store.RowHandle;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Objects;
import java.util.function.LongUnaryOperator;

/**
 * The outbox of a keyed function, which can keep nothing on the heap. A change waits in the state
 * of the current key, behind a timer. It ends in the key's stored row, so only its start is kept.
 */
public final class StateOutbox implements Outbox {

    private final StoredRowSerializer serializer;
    private final ValueState<@Nullable Long> until;
    private final ValueState<@Nullable StoredRow> since;
    private final ValueState<@Nullable Long> timestamp;
    private final long flushMillis;
    private final boolean mayHold;
    private final LongUnaryOperator setTimerIn;
    private final Outbox next;

    /**
     * Opens the state.
     *
     * @param resumed whether state may hold the changes of a job that had a flush interval
     * @param setTimerIn sets a timer after a delay, and returns its time
     */
    public StateOutbox(
            RuntimeContext context,
            StoredRowSerializer serializer,
            long flushMillis,
            boolean resumed,
            LongUnaryOperator setTimerIn,
            Outbox next) {
        this.serializer = serializer;
        this.until = context.getState(new ValueStateDescriptor<>("held-until", Types.LONG));
        this.since = context.getState(new ValueStateDescriptor<>("held-since", serializer));
        this.timestamp = context.getState(new ValueStateDescriptor<>("held-timestamp", Types.LONG));
        this.flushMillis = flushMillis;
        this.mayHold = flushMillis > 0 || resumed;
        this.setTimerIn = setTimerIn;
        this.next = next;
    }

    @Override
    public void add(Change change) throws IOException {
        boolean isFirst = isEmpty();
        if (isFirst && flushMillis == 0) {
            next.add(change);
            return;
        }
        if (isFirst) {
            until.update(setTimerIn.applyAsLong(flushMillis));
        }
        byte[] before = change.before();
        // An earlier attempt may have written a row that came and went.
        if (before != null
                && (isFirst || (repeats() && change.after() == null && since.value() == null))) {
            since.update(serializer.rowOf(before, StoredRow.UNTIMED));
        }
        if (change.timestamp() != Tasks.NO_TIMESTAMP) {
            timestamp.update(change.timestamp());
        }
    }

    @Override
    public boolean repeats() {
        return next.repeats();
    }

    public boolean isEmpty() throws IOException {
        return !mayHold || until.value() == null;
    }

    /** Emits the key's change if it is due by the given time. */
    public void release(long time, RowHandle row) throws IOException {
        Long due = until.value();
        if (due != null && due <= time) {
            Change change =
                    new Change(
                            row.key(),
                            cellsOf(since.value()),
                            cellsOf(row.get()),
                            Objects.requireNonNullElse(timestamp.value(), Tasks.NO_TIMESTAMP),
                            false);
            until.clear();
            since.clear();
            timestamp.clear();
            next.add(change);
        }
    }

    private byte @Nullable [] cellsOf(@Nullable StoredRow row) {
        return row == null ? null : serializer.cellsOf(row);
    }
}
