package io.flinkmerge.benchmarks.job;

import java.util.Locale;

/** A way to do the job. */
public enum Contender {
    /** The merge connector, or {@code MERGE INTO}. */
    MERGE,
    /** The merge connector under {@code version} ordering. */
    VERSION,
    /** The merge connector with lookups, each of one key and 2 ms. */
    LOOKUP,
    /** A hand-written {@code KeyedProcessFunction}. */
    HAND,
    /** Flink SQL without this library. */
    SQL,
    SQL_MINIBATCH,
    /** Paimon's partial update with a lookup changelog. */
    PAIMON,
    /** Source, shuffle and sink, with no fold. */
    FLOOR;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
