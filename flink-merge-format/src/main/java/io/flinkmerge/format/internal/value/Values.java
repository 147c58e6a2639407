package io.flinkmerge.format.internal.value;

import org.apache.flink.table.data.GenericRowData;

import org.jspecify.annotations.Nullable;

import java.util.BitSet;

/** What was found in a message, by slot. A slot is absent, null or has a value. */
public final class Values {

    /** What a reader returns for a value that does not count as sent. */
    public static final Object ABSENT = new Object();

    private final GenericRowData row;
    private final BitSet present;

    public Values(int size) {
        row = new GenericRowData(size);
        present = new BitSet(size);
    }

    public boolean has(int slot) {
        return present.get(slot);
    }

    /** The slot's value; null if it is null or absent. */
    public @Nullable Object get(int slot) {
        return row.getField(slot);
    }

    public void set(int slot, @Nullable Object value) {
        boolean sent = value != ABSENT;
        present.set(slot, sent);
        row.setField(slot, sent ? value : null);
    }

    public void copy(Values from, int slot) {
        set(slot, from.has(slot) ? from.get(slot) : ABSENT);
    }

    /** The slots that are not absent. */
    public BitSet present() {
        return present;
    }

    /** The row that holds the slots, with NULL in the absent ones. */
    public GenericRowData row() {
        return row;
    }
}
