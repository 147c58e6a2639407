package io.flinkmerge.jdbc.internal.dialect;

import io.flinkmerge.jdbc.internal.type.Mapping;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * One row's values for a statement.
 *
 * @param byPosition what {@link Mapping#toDatabase} gives, at each field's position
 * @param set the fields outside the key that the statement sets in this row
 */
@SuppressWarnings("ArrayRecordComponent")
public record Values(@Nullable Object[] byPosition, BitSet set) {

    private static final int SMALL_VALUE = 16;

    public @Nullable Object of(Field field) {
        return byPosition[field.position()];
    }

    boolean sets(Field field) {
        return set.get(field.position());
    }

    /** About how many characters the values take in a statement. */
    public long size() {
        return sizeOf(Arrays.asList(byPosition));
    }

    private static long sizeOf(@Nullable Object value) {
        if (value instanceof List<?> elements) {
            long sum = 0;
            for (Object element : elements) {
                sum += sizeOf(element);
            }
            return sum;
        }
        if (value instanceof byte[] bytes) {
            return 2L * bytes.length;
        }
        return value instanceof String text ? text.length() : SMALL_VALUE;
    }
}
