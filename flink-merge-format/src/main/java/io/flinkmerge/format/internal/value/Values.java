package io.flinkmerge.format.internal.value;

import org.jspecify.annotations.Nullable;

/** What was found in a message, by slot. A slot is absent, null or has a value. */
public final class Values {

    /** What a reader returns for a value that does not count as sent. */
    public static final Object ABSENT = new Object();

    private final @Nullable Object[] values;
    private final boolean[] present;

    public Values(int size) {
        values = new Object[size];
        present = new boolean[size];
    }

    public boolean has(int slot) {
        return present[slot];
    }

    /** The slot's value; null if it is null or absent. */
    public @Nullable Object get(int slot) {
        return values[slot];
    }

    public void set(int slot, @Nullable Object value) {
        present[slot] = value != ABSENT;
        values[slot] = present[slot] ? value : null;
    }

    public void copy(Values from, int slot) {
        values[slot] = from.values[slot];
        present[slot] = from.present[slot];
    }
}
