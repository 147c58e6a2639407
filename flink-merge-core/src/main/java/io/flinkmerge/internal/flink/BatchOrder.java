package io.flinkmerge.internal.flink;

/**
 * The timestamps by which a batch sort is to order a key's records. It goes by nothing else, and is
 * not stable. Rows from the target take the lowest timestamps, and events the rest.
 */
public final class BatchOrder {

    private static final long FIRST_EVENT = Long.MIN_VALUE / 2;

    private BatchOrder() {}

    /** For the record at the given place of its input, counted from 1. */
    public static long ofLoadedRow(long place) {
        return Long.MIN_VALUE + place;
    }

    /** For an event that is ordered by its time. */
    public static long ofEventAt(long time) {
        return Math.max(time, FIRST_EVENT);
    }

    public static boolean isLoadedRow(long timestamp) {
        return timestamp < FIRST_EVENT;
    }
}
