package io.flinkmerge.internal.store;

import java.nio.ByteBuffer;
import java.util.function.Consumer;

/** A block of the cache's memory, in which rows lie back to back. */
final class Page {

    final ByteBuffer bytes;

    /** The address of its first row. */
    final int address;

    /** Where the next row goes. */
    int end;

    /** How many of its rows the state backend does not hold yet. */
    int dirtyRows;

    Page(ByteBuffer bytes, int address) {
        this.bytes = bytes;
        this.address = address;
    }

    /** Visits the rows that start before the offset, discarded ones too. */
    void forEachRow(int before, Consumer<CachedRow> visitor) {
        for (int offset = 0; offset < before; ) {
            CachedRow row = new CachedRow(this, offset);
            offset += row.size();
            visitor.accept(row);
        }
    }
}
