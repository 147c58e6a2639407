package io.flinkmerge.mode;

import org.apache.flink.annotation.PublicEvolving;

/**
 * The order in which the events of a key are applied.
 *
 * <p>Under each, an event whose version is all NULL is rejected, and the row shows the newest
 * version that it has accepted, deletes included.
 */
@PublicEvolving
public enum Ordering {
    /** As they arrive. With comparison columns, an event that is older than its row is dropped. */
    ARRIVAL,

    /**
     * By comparison values, ties by arrival. The first comparison column is the event time, and an
     * event waits until the watermark reaches it. One that is at or behind the watermark applies at
     * once, so it is lost only if it is stale.
     *
     * <p>The end of input releases all events. An idle input holds nothing back, and a finished one
     * never moves the watermark of those that are idle. An event with a far-future time waits, and
     * if it moves the watermark, later events apply as they arrive. In batch mode the events of one
     * key and one millisecond are sorted in memory.
     */
    WATERMARK,

    /**
     * As if sorted by comparison values, ties by arrival, but with no waiting: the row remembers
     * which version wrote each of its parts, so a late event changes only what no newer one has.
     *
     * <p>Events are not kept. There is a version for each overwritten value, for each JSON path or
     * keyed element, removed ones too, and for each element of APPEND and UNION. A late event
     * writes nothing below a newer scalar, array or removal, and a late delete or clear removes
     * what is no newer than itself. An event that is older than a delete of its row, or that loses
     * to a row from the target, is stale. One that is wholly superseded counts as unchanged.
     *
     * <p>INCREMENT, PRODUCT, MAX, MIN, IGNORE and order-independent strategies of your own remember
     * only their oldest and newest event, and under IGNORE the oldest value wins. A late delete or
     * clear between those two leaves the value, and is reported.
     *
     * <p>Beyond that, the row differs from the sorted one in two ways. Overflow, rounding, a failed
     * strategy and the size limit depend on arrival, and all but rounding are reported. JSON keys
     * and keyed elements may be in another order, and under UNION elements without an order go by
     * their bytes.
     */
    VERSION
}
