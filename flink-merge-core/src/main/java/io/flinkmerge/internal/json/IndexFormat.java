package io.flinkmerge.internal.json;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** The two widths of the index that {@link JsonMerger} describes. */
enum IndexFormat {
    NARROW,
    WIDE;

    private static final VarHandle INTS =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    static IndexFormat of(int documentLength) {
        return documentLength <= Character.MAX_VALUE ? NARROW : WIDE;
    }

    int bytes(int entries) {
        return entries * (this == NARROW ? 4 : 8);
    }

    int entries(int bytes) {
        return this == NARROW ? bytes / 4 : bytes / 8;
    }

    int valueLength(byte[] index, int offset, int entry) {
        int first = (int) INTS.get(index, offset + bytes(entry));
        return this == NARROW ? first & 0xFFFF : first;
    }

    int entriesInside(byte[] index, int offset, int entry) {
        int last = (int) INTS.get(index, offset + bytes(entry + 1) - Integer.BYTES);
        return this == NARROW ? last >>> 16 : last;
    }

    void set(byte[] index, int entry, int valueLength, int entriesInside) {
        if (this == NARROW) {
            INTS.set(index, bytes(entry), valueLength | (entriesInside << 16));
        } else {
            INTS.set(index, bytes(entry), valueLength);
            INTS.set(index, bytes(entry) + Integer.BYTES, entriesInside);
        }
    }
}
