package io.flinkmerge.internal.json;

import static io.flinkmerge.internal.json.StoredIndex.NUMBERS_PER_ENTRY;

/** Collects an index, and packs it once the document's length has settled the numbers' width. */
final class IndexWriter {
    private int[] numbers = {};
    private int count;
    private byte[] bytes = {};
    private int length;

    void reset(int maxEntries) {
        numbers = Buffers.fit(numbers, NUMBERS_PER_ENTRY * maxEntries);
        count = 0;
    }

    void copy(StoredIndex stored, int fromEntry, int toEntry) {
        int from = NUMBERS_PER_ENTRY * fromEntry;
        int copied = NUMBERS_PER_ENTRY * (toEntry - fromEntry);
        for (int i = 0; i < copied; i++) {
            numbers[count + i] = stored.number(from + i);
        }
        count += copied;
    }

    /** Reserves an entry; those that follow are inside it until the result is passed to close. */
    int open() {
        count += NUMBERS_PER_ENTRY;
        return count - NUMBERS_PER_ENTRY;
    }

    void close(int opened, int valueLength) {
        numbers[opened] = valueLength;
        numbers[opened + 1] = (count - opened) / NUMBERS_PER_ENTRY - 1;
    }

    void pack(int documentLength) {
        boolean narrow = StoredIndex.isNarrow(documentLength);
        length = count * (narrow ? Character.BYTES : Integer.BYTES);
        bytes = Buffers.fit(bytes, length);
        for (int i = 0; i < count; i++) {
            if (narrow) {
                StoredIndex.NARROW.set(bytes, Character.BYTES * i, (char) numbers[i]);
            } else {
                StoredIndex.WIDE.set(bytes, Integer.BYTES * i, numbers[i]);
            }
        }
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }
}
