package io.flinkmerge.benchmarks.job;

import java.util.Locale;

/** A way to do the job. */
public enum Contender {
    /** A merge table with default options, or {@code MERGE INTO}. */
    MERGE,
    /** A merge table under {@code arrival} ordering, which is the work that the peers do. */
    ARRIVAL,
    /** A merge table under {@code watermark} ordering, as the peers take events out of order. */
    WATERMARK,
    /** A merge table with lookups, each of one key and 2 ms. */
    LOOKUP,
    /** {@code Merge.ofRowData}. */
    ROW_DATA,
    /** {@code Merge.ofRows}. */
    ROWS,
    /** {@code Merge.ofObjects}, on records. */
    OBJECTS,
    /** {@code Merge.ofRowData}, as a function. */
    FUNCTION,
    /** A hand-written {@code KeyedProcessFunction}. */
    HAND,
    /** Flink SQL without this library. */
    SQL,
    SQL_MINIBATCH,
    MULTI_JOIN,
    /** Paimon's partial update with a lookup changelog. */
    PAIMON,
    /** Fluss's partial update, whose changelog is read back. */
    FLUSS,
    /** Source, shuffle and sink, with no fold. */
    FLOOR;

    public boolean usesMerge() {
        return switch (this) {
            case MERGE, ARRIVAL, WATERMARK, LOOKUP, ROW_DATA, ROWS, OBJECTS, FUNCTION -> true;
            case HAND, SQL, SQL_MINIBATCH, MULTI_JOIN, PAIMON, FLUSS, FLOOR -> false;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
