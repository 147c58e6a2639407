package io.flinkmerge.lookup;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.functions.RuntimeContext;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * Reads rows by primary key from the merge's target.
 *
 * <p>Each lookup thread opens a copy of its own, so an implementation may block and need not be
 * thread-safe. A copy that throws is closed, and the call is retried on a new one. It must not
 * cache: a row that is out of date would be merged and written back.
 *
 * <p>A call that fails or times out is retried after pauses that double from 250 ms, and in the end
 * fails the job. So does another key's row. Other keys go on during a lookup, and each key's events
 * keep their order. When 256 to 2,048 keys are pending the subtask stops reading, and a checkpoint
 * waits for them.
 *
 * <p>The first write of a key that was looked up waits for the next checkpoint, and so does the
 * output's watermark, unless no checkpoint will come or a replay is harmless. It is harmless if
 * every strategy is safe to replay, no family goes by the table's comparison columns, and there are
 * no clauses, no {@code version} ordering and no updating input. Otherwise a restored row is also
 * written again before it is forgotten, since the target may be ahead of the snapshot.
 *
 * <p>Nothing is forgotten without checkpoints, nor a row that lacks a NOT NULL value. An unaligned
 * checkpoint can overtake rows on their way to the sink. If they cross the network, the settling
 * time is therefore a minute unless it is set, and a checkpoint under backpressure does not count.
 *
 * @param <K> the type of a key, whose fields are the primary key's columns in their declared order
 * @param <T> the type of a row
 */
@PublicEvolving
@FunctionalInterface
public interface RowLookup<K, T> extends Serializable {

    /** Prepares this copy, for instance by connecting. */
    default void open(RuntimeContext context) throws Exception {}

    /**
     * Reads the given keys, which are distinct and have no NULL field.
     *
     * @return for each key in turn its whole row, or null if the target has none
     */
    List<@Nullable T> lookup(List<K> keys) throws Exception;

    /** Releases what {@link #open} took. */
    default void close() throws Exception {}

    /** How many keys one call may be given. Return 1 if each key needs a request of its own. */
    default int maxKeys() {
        return 256;
    }

    /** How many copies a subtask may open, where that is less than the specification allows. */
    default int maxConcurrency() {
        return Integer.MAX_VALUE;
    }

    /**
     * How long after a checkpoint has completed the target may still fail to show a write from
     * before it. The merge forgets no key sooner. Zero suits a sink that flushes at checkpoints.
     */
    default Duration settlingTime() {
        return Duration.ofMinutes(1);
    }
}
