package io.flinkmerge.internal.json;

/** An index inside a larger array. */
@SuppressWarnings("ArrayRecordComponent") // A view of the caller's array, never compared.
record StoredIndex(IndexFormat format, byte[] bytes, int offset, int length) {
    static final StoredIndex EMPTY = new StoredIndex(IndexFormat.NARROW, new byte[0], 0, 0);

    int entries() {
        return format.entries(length);
    }

    int valueLength(int entry) {
        return format.valueLength(bytes, offset, entry);
    }

    int entriesInside(int entry) {
        return format.entriesInside(bytes, offset, entry);
    }
}
