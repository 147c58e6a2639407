package io.flinkmerge.strategy;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.table.types.logical.LogicalType;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;

/**
 * A strategy of your own. Hand it to {@link MergeStrategy#custom}, or list the class in {@code
 * META-INF/services/io.flinkmerge.strategy.CustomStrategy} to use it by name in SQL.
 *
 * @param <T> the Java class of the column's values
 */
@PublicEvolving
public interface CustomStrategy<T> extends Serializable {

    /**
     * The name in options and messages. Letter case does not matter.
     *
     * <p>OVERWRITE, FORCE_OVERWRITE, IGNORE, INCREMENT, MAX, MIN, APPEND, UNION and MERGE_JSON are
     * reserved. Yours wins over any other built-in name.
     */
    String name();

    /** A class that Flink can convert the column's type to, such as {@code String} for STRING. */
    Class<T> valueClass();

    /** Narrows the column types beyond what {@link #valueClass()} allows. */
    default boolean supports(LogicalType columnType) {
        return true;
    }

    /**
     * Whether values merge to the same result in any order, as those of a sum or a maximum do. Only
     * such a strategy can be used under {@code version} ordering.
     */
    default boolean isOrderIndependent() {
        return false;
    }

    /**
     * Whether merging a run of values a second time ends in the same result, as it does for a
     * maximum and not for a sum. If all strategies of a table say so, a row that was looked up in
     * the target can be written without waiting for a checkpoint.
     */
    default boolean isSafeToReplay() {
        return false;
    }

    /**
     * Combines two values. It is not called for NULL: an incoming NULL keeps or clears the stored
     * value, as {@code merge.nulls} says, and a first value is stored as it is. Both arguments are
     * copies that the method may change. The result must depend on them alone, because events are
     * applied again after a failure.
     *
     * @return the new value, or null to clear the column
     * @throws Exception to have the event handled as {@code merge.on-error} says
     */
    @Nullable T merge(T stored, T incoming) throws Exception;
}
