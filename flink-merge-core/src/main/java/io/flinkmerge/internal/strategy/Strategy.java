package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.PartialRow;

import org.apache.flink.table.types.logical.LogicalType;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.util.Optional;

/**
 * All that is known about one strategy with its arguments: which columns it takes, how it merges,
 * and what the rest of the merge may assume of it. The defaults of the properties assume the least.
 *
 * <p>{@code toString} spells the strategy as its option does.
 */
public interface Strategy extends Serializable {

    /**
     * What the strategy needs of a column and this type lacks, such as "an ARRAY".
     *
     * @param type the column's type as state holds it
     * @param declaredType the column's type as the user gave it
     * @return null if the type fits
     */
    @Nullable String unmetNeed(LogicalType type, LogicalType declaredType);

    /** A merger for a column whose type fits. It serves one thread. */
    ColumnMerger merger(ColumnSlot column);

    /** Whether each value is an amount, which its withdrawal subtracts whatever came since. */
    default boolean isSum() {
        return false;
    }

    /**
     * A merger that takes out of the stored value whatever the incoming one has put there, or would
     * replace: an amount out of a sum, elements out of an array, paths out of a document. It leaves
     * NULL if nothing else is left, except that a sum or a product stays a number. The stored value
     * is not NULL. Without such a merger, a column cannot follow rows that are taken back.
     */
    default Optional<ColumnMerger> withdrawal(ColumnSlot column) {
        return Optional.empty();
    }

    /** Whether {@link #withdrawal} gives a merger. */
    default boolean hasWithdrawal() {
        return false;
    }

    /**
     * Whether merging values with each other first, and then their result, gives the same, rounding
     * and overflow aside.
     */
    default boolean isAssociative() {
        return false;
    }

    /** One that stores a removal like any other member, so that its result still makes it. */
    default Strategy keepingRemovals() {
        return this;
    }

    /** Whether a value is made of the parts that many rows bring, as a sum or an array is. */
    default boolean gathers() {
        return false;
    }

    /** The strategy for a {@code ROW} column whose events may supply single fields. */
    default Strategy forPaths() {
        return this;
    }

    /** Whether it merges a {@link PartialRow} whose fields lie so many levels inside the column. */
    default boolean takesPath(int depth) {
        return false;
    }

    /** Whether an incoming NULL empties the column. Otherwise it keeps the stored value. */
    default boolean takesNull() {
        return false;
    }

    /**
     * Whether each event builds on the stored value, so that an update which repeats a value counts
     * it twice. Unless it is a sum, such a strategy cannot take patches from an updating input.
     */
    default boolean accumulates() {
        return false;
    }

    /** Whether applying a run of events a second time ends in the same value. */
    default boolean isSafeToReplay() {
        return false;
    }

    /**
     * Whether later merges end the same if this default value is stored in place of NULL.
     *
     * @param value an internal data structure of the given type
     */
    default boolean isHarmlessDefault(Object value, LogicalType type) {
        return false;
    }

    /** How events combine when they come in any order. Empty if the result depends on the order. */
    default Optional<VersionRule> versionRule() {
        return Optional.empty();
    }

    /**
     * If the merger keeps an index of a column of this type, in a cell of its own, a name for all
     * that the index depends on besides the value. A restore drops one that has another name.
     */
    default Optional<String> indexForm(LogicalType type) {
        return Optional.empty();
    }
}
