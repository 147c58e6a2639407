package io.flinkmerge.internal.row;

import org.apache.flink.types.RowKind;

/**
 * A partial update as it crosses the shuffle and waits in state.
 *
 * @param time the watermark that it waits for, or {@link #NO_TIME}
 * @param sequence its place in its input, where a batch sort would lose that; otherwise 0
 * @param cells a cell for each column, absent unless supplied, and then those of {@link
 *     EventLayout}
 */
@SuppressWarnings("ArrayRecordComponent")
public record Event(
        Key key, RowKind kind, long time, long sequence, CellSchema layout, byte[] cells) {

    /** At or behind every watermark, so an event with it never waits for one. */
    public static final long NO_TIME = Long.MIN_VALUE;

    public Event withSequence(long place) {
        return new Event(key, kind, time, place, layout, cells);
    }

    public Event withKeyHash(int hash) {
        return new Event(new Key(key.bytes(), hash), kind, time, sequence, layout, cells);
    }
}
