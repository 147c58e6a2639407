package io.flinkmerge.internal.version;

import io.flinkmerge.internal.spec.CheckedSpec;

import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * The bound on lateness. It is measured against the key's own newest version, so the result needs
 * no clock, and one wrong time harms one key. Only where rows expire does the clock come in.
 */
public final class Lateness {

    private static final long UNBOUNDED = -1;

    private final long millis;
    private @Nullable LongSupplier expiryClock;

    public Lateness(CheckedSpec spec) {
        millis = spec.maxLateness().map(Duration::toMillis).orElse(UNBOUNDED);
    }

    /** Says that rows expire by this clock, though none before {@link #passesAt}. */
    public void rowsExpireBy(LongSupplier clock) {
        expiryClock = clock;
    }

    /** Whether the event that was placed on the timeline is beyond the bound. */
    public boolean isExceeded(Timeline timeline) {
        long horizon = Math.max(timeline.table.horizon(), horizonOf(timeline));
        return horizon != VersionColumns.NO_TIME
                && timeline.columns.timeOf(timeline.eventVersion()) < horizon;
    }

    /** The time from which every event that is older than the given one is beyond the bound. */
    public long passesAt(long time) {
        return time > Long.MAX_VALUE - millis ? Long.MAX_VALUE : time + millis;
    }

    boolean isBounded() {
        return millis != UNBOUNDED;
    }

    /** The time before which events are beyond the bound, by the versions that the row has. */
    long horizonOf(Timeline timeline) {
        VersionTable table = timeline.table;
        return isBounded() && VersionTable.isKnown(table.newest())
                ? before(timeline.columns.timeOf(table.version(table.newest())))
                : VersionColumns.NO_TIME;
    }

    /** A key that enters state may have had a row that expired, with versions up to this time. */
    long horizonOfNewRow() {
        return expiryClock == null || !isBounded()
                ? VersionColumns.NO_TIME
                : before(expiryClock.getAsLong());
    }

    private long before(long time) {
        return time < VersionColumns.NO_TIME + millis ? VersionColumns.NO_TIME : time - millis;
    }
}
