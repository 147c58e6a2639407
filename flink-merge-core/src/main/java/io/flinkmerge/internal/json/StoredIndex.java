package io.flinkmerge.internal.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads an index in the format that {@link JsonMerger} describes. */
final class StoredIndex {
    static final StoredIndex EMPTY = new StoredIndex(new byte[0], 0, 0, 0);

    static final int NUMBERS_PER_ENTRY = 2;
    static final VarHandle NARROW =
            MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.LITTLE_ENDIAN);
    static final VarHandle WIDE =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;
    private final int offset;
    private final boolean narrow;
    private final int entries;

    StoredIndex(byte[] bytes, int offset, int length, int documentLength) {
        this.bytes = bytes;
        this.offset = offset;
        this.narrow = isNarrow(documentLength);
        this.entries =
                (narrow ? length / Character.BYTES : length / Integer.BYTES) / NUMBERS_PER_ENTRY;
    }

    static boolean isNarrow(int documentLength) {
        return documentLength <= Character.MAX_VALUE;
    }

    int entries() {
        return entries;
    }

    int valueLength(int entry) {
        return number(NUMBERS_PER_ENTRY * entry);
    }

    /** Returns the first entry that is not inside the given one. */
    int after(int entry) {
        return entry + 1 + number(NUMBERS_PER_ENTRY * entry + 1);
    }

    int number(int position) {
        return narrow
                ? (char) NARROW.get(bytes, offset + Character.BYTES * position)
                : (int) WIDE.get(bytes, offset + Integer.BYTES * position);
    }
}
