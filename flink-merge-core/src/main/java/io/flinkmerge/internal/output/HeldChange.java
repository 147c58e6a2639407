package io.flinkmerge.internal.output;

import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.row.Key;

import org.jspecify.annotations.Nullable;

/** What has happened to a key's stored row since the output last heard of it. */
public final class HeldChange {

    public final Key key;
    public byte @Nullable [] before;
    public byte @Nullable [] after;

    /** That of the record which made the last change. */
    public long timestamp = Tasks.NO_TIMESTAMP;

    /** Whether the row was gone at some point in between, so that {@link #after} is a new one. */
    public boolean removed;

    private final long due;

    /** For {@link HeldOutput}: the heap that it is counted for, and the watermark ahead of it. */
    long size;

    long watermark;

    public HeldChange(Key key, byte @Nullable [] before, long due) {
        this.key = key;
        this.before = before;
        this.after = before;
        this.due = due;
    }

    /** Makes this the change up to the end of the key's next one. */
    public void append(HeldChange later) {
        // A row that came and went must still be deleted, in case it was ever written.
        if (before == null && (after == null || later.after == null)) {
            before = later.before;
        }
        after = later.after;
        timestamp = later.timestamp;
        removed |= later.removed;
    }

    /** Whether there is no row on either side. */
    public boolean isEmpty() {
        return before == null && after == null;
    }

    /** The processing time at which it is to be emitted. */
    public long due() {
        return due;
    }
}
