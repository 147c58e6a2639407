package io.flinkmerge.format;

import org.apache.flink.annotation.PublicEvolving;

/** What surrounds the row in a message. */
@PublicEvolving
public enum Envelope {
    /** Nothing: the message is the row. */
    NONE,

    /**
     * Kafka Connect's {@code schema}, with the row in {@code payload}.
     *
     * <p>The schema decides at every depth, whatever Debezium's handling modes are. A date,
     * timestamp, time or duration fits its type; a STRING spells it out, and a number takes the
     * count. A decimal, an unsigned number or a bit string fits numbers, or a STRING as digits, and
     * bits also fit BYTES, highest first. JSON, {@code hstore} and MySQL's SET fit a ROW, MAP or
     * ARRAY, and a UUID or geometry fits BYTES; a STRING takes these as they are sent.
     */
    CONNECT,

    /**
     * A change event of Debezium, with or without its schema. The row is {@code after}, or {@code
     * before} for a delete.
     *
     * <p>For a delete, a path under {@code $.after} reads {@code before}, and the table needs the
     * delete column or one at {@code $.op}. A logical message is unreadable. A changed key fails
     * the job on a stream that is keyed already. A snapshot's row without a version applies in its
     * turn, except under {@code watermark} ordering, and so does a delete whose version Debezium
     * has filled in with a zero, the epoch or a default. The format tells the merge of these in
     * entries of the supplied column that start with {@code $}.
     *
     * <p>PostgreSQL's vectors, geometries, {@code varbit}, and arrays of anything but text, JSON,
     * bytes, {@code int}, {@code bigint}, {@code date} and {@code uuid} have no TOAST placeholder.
     * Their null in an update is absent unless {@code before} has a value, except in the rest
     * column.
     *
     * <p>Without a schema, a STRING keeps what was sent, even a count of days. A TIMESTAMP(p)
     * counts milliseconds up to a precision of 3, microseconds up to 6 and then nanoseconds, or is
     * text whose Z is ignored. A TIME counts microseconds. A DECIMAL is Base64 at the column's
     * scale, digits, or an object of {@code scale} and {@code value}. Three things are unreadable
     * without an option: a timestamp that looks like another unit, a TIME from 1 to 86,400,000, and
     * text that is both digits and Base64.
     *
     * <p>A schema shows UNSIGNED only under Debezium's {@code column.propagate.source.type};
     * without that, a negative number for a DECIMAL(20, 0) is unreadable. Debezium sends an
     * interval's months as days unless {@code interval.handling.mode} is {@code string}.
     */
    DEBEZIUM
}
