package io.flinkmerge.format.internal.value;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;

/** What was found in a message, by slot. A slot is absent, null or has a value. */
public final class Values {

    /** What a reader returns for a value that does not count as sent. */
    public static final Object ABSENT = new Object();

    private final @Nullable Object[] slots;

    public Values(int size) {
        slots = new Object[size];
        Arrays.fill(slots, ABSENT);
    }

    public boolean has(int slot) {
        return slots[slot] != ABSENT;
    }

    /** The slot's value; null if it is null or absent. */
    public @Nullable Object get(int slot) {
        return has(slot) ? slots[slot] : null;
    }

    public void set(int slot, @Nullable Object value) {
        slots[slot] = value;
    }

    public void copy(Values from, int slot) {
        slots[slot] = from.slots[slot];
    }
}
