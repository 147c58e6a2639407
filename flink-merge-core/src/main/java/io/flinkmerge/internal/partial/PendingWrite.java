package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** What has happened to one key since it was last written. */
final class PendingWrite {

    /** The heap that a key or an event takes beyond its cells. */
    private static final long OVERHEAD = 192;

    /**
     * An event, kept to be folded again if the write is refused.
     *
     * @param counted how the metrics have counted it
     * @param fixed for a change whose events are not known, its result; otherwise null
     */
    record Step(Event event, FoldResult.Outcome counted, @Nullable FoldResult fixed) {

        long size() {
            return OVERHEAD + event.cells().length;
        }
    }

    final Key key;

    /** The stored row that the target was last told of. */
    byte @Nullable [] base;

    final List<Step> steps = new ArrayList<>(1);

    /** The written columns that the events supplied, since the last delete if there was one. */
    final BitSet supplied = new BitSet();

    /** The columns that an earlier attempt of the job may have written. */
    final BitSet doubtful = new BitSet();

    byte @Nullable [] newest;

    /** If the row was deleted, cells that hold its key. */
    byte @Nullable [] deletedBy;

    /** Whether the supplied columns are to be written even if the row is as it was. */
    boolean forced;

    /** Whether an earlier attempt of the job may have deleted the row. */
    boolean mayBeMissing;

    /** Whether state has since forgotten the row. */
    boolean superseded;

    private long stepBytes;

    PendingWrite(Key key, byte @Nullable [] base) {
        this.key = key;
        this.base = base;
        this.newest = base;
    }

    void keep(Step step) {
        steps.add(step);
        stepBytes += step.size();
    }

    /** Puts a change before all that it holds. */
    void startWith(Step step, byte @Nullable [] before) {
        steps.add(0, step);
        stepBytes += step.size();
        base = before;
    }

    /** Takes all the events from an earlier row on. */
    void replaceSteps(List<Step> all, byte @Nullable [] before) {
        steps.clear();
        stepBytes = 0;
        all.forEach(this::keep);
        base = before;
    }

    /** Whether its events have left nothing to write. */
    boolean isEmpty() {
        return newest == base && deletedBy == null && !forced && doubtful.isEmpty();
    }

    /** An estimate of the heap that it holds. */
    long size() {
        return OVERHEAD
                + stepBytes
                + (base == null ? 0 : base.length)
                + (newest == null ? 0 : newest.length);
    }
}
