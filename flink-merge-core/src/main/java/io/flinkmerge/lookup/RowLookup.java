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
