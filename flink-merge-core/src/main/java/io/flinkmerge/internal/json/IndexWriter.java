package io.flinkmerge.internal.json;

/** Writes an index in the format for the longest possible result, and narrows it if it can. */
final class IndexWriter {
    private byte[] bytes = {};
    private IndexFormat format = IndexFormat.NARROW;
    private int entries;

    void reset(int maxDocumentLength, int maxEntries) {
        if (format != IndexFormat.of(maxDocumentLength)) {
            format = IndexFormat.of(maxDocumentLength);
        }
        if (!Buffers.suits(bytes.length, format.bytes(maxEntries))) {
            bytes = Buffers.fit(bytes, format.bytes(maxEntries));
        }
        entries = 0;
    }

    void copy(StoredIndex source, int fromEntry, int toEntry) {
        if (source.format() == format) {
            makeRoom(toEntry - fromEntry);
            System.arraycopy(
                    source.bytes(),
                    source.offset() + format.bytes(fromEntry),
                    bytes,
                    length(),
                    format.bytes(toEntry - fromEntry));
            entries += toEntry - fromEntry;
        } else {
            for (int entry = fromEntry; entry < toEntry; entry++) {
                set(reserve(), source.valueLength(entry), source.entriesInside(entry));
            }
        }
    }

    int reserve() {
        makeRoom(1);
        return entries++;
    }

    void set(int entry, int valueLength, int entriesInside) {
        format.set(bytes, entry, valueLength, entriesInside);
    }

    void finish(int documentLength) {
        if (format != IndexFormat.of(documentLength)) {
            StoredIndex wide = new StoredIndex(format, bytes, 0, length());
            format = IndexFormat.NARROW;
            entries = 0;
            copy(wide, 0, wide.entries());
        }
    }

    int entries() {
        return entries;
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return format.bytes(entries);
    }

    private void makeRoom(int moreEntries) {
        int needed = format.bytes(entries + moreEntries);
        if (needed > bytes.length) {
            bytes = Buffers.grow(bytes, needed);
        }
    }
}
