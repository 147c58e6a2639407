package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;

/**
 * One kind of container whose members have keys and versions of their own: a JSON object, a map, a
 * row, or an array that merges by key. A <b>member</b> is the bytes of one of its entries, such as
 * {@code "a":1}.
 */
interface Shape {

    Syntax syntax();

    /**
     * The key of the stored member at the given place. Equal keys have equal bytes. Null for an
     * element that lacks its key.
     */
    @Nullable Cell keyOf(Cell member, int index);

    /** Where the value starts inside a member that has the given key. */
    int valueOffset(Cell key);

    /** The shape of a stored member's value, which is a container. */
    Shape shapeOf(Cell key, Cell value);

    /** The order that members must keep; null if new ones go last. */
    default @Nullable Comparator<Cell> keyOrder() {
        return null;
    }

    /** Whether members are known by their place, so that a NULL stands in for a missing one. */
    default boolean isPositional() {
        return false;
    }
}
