package io.flinkmerge.internal.inbox;

import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.flink.KeyQueue;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.fold.RowStatus;
import io.flinkmerge.internal.pipeline.Fence;
import io.flinkmerge.internal.pipeline.Pacer;
import io.flinkmerge.internal.pipeline.Receiver;
import io.flinkmerge.internal.pipeline.Stage;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;
import io.flinkmerge.internal.store.RowStore;

import java.util.List;
import java.util.function.LongSupplier;

/** Sends an expiry event for each key whose alarm has come, by the watermark or by the clock. */
public final class ExpiryQueue implements Stage {

    /** The time of an alarm that only has a row looked at, so that it gets one of its own. */
    private static final long AT_ONCE = Long.MIN_VALUE + 1;

    private final RowLayout layout;
    private final ChangeEvents events;
    private final KeyQueue alarms;
    private final Fence fence;
    private final LongSupplier clock;
    private final Receiver next;
    private final long after;
    private long watermark = Long.MIN_VALUE;

    public ExpiryQueue(
            RowLayout layout, KeyQueue alarms, Fence fence, LongSupplier clock, Receiver next) {
        this.layout = layout;
        this.events = layout.changeEvents();
        this.alarms = alarms;
        this.fence = fence;
        this.clock = layout.spec().expiresByWatermark() ? () -> watermark : clock;
        this.next = next;
        this.after = layout.spec().expireAfter().orElseThrow().toMillis();
    }

    /** Covers a row that no event of this job has made. */
    public void cover(Key key) {
        alarms.add(key, AT_ONCE);
    }

    /** Covers the restored rows that have no alarm, since the options may have changed. */
    public void cover(RowStore rows, StoredRowSerializer serializer) throws Exception {
        Cells cells = new Cells(layout.layout().size());
        rows.forEachKey(
                key -> {
                    StoredRow row = rows.read(key).get();
                    if (row != null
                            && !cells.pointTo(serializer.cellsOf(row)).hasValue(layout.lastEvent())
                            && RowStatus.of(cells, layout) == RowStatus.PRESENT) {
                        cover(key);
                    }
                });
    }

    @Override
    public List<Pacer.Backlog> backlogs() {
        return List.of(this::sendOne);
    }

    /** Ignores the final watermark, which would expire every row. */
    @Override
    public long pass(long passing) {
        if (passing != Long.MAX_VALUE) {
            watermark = passing;
        }
        return passing;
    }

    private boolean sendOne() throws Exception {
        long upTo = Math.max(clock.getAsLong(), AT_ONCE + after) - after;
        KeyQueue.Entry due = fence.isOpen() ? alarms.poll(upTo) : null;
        if (due != null) {
            next.accept(events.expiry(due.key(), due.time()), Tasks.NO_TIMESTAMP);
        }
        return due != null;
    }
}
