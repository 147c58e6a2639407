package io.flinkmerge.internal.store;

import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;

/** A block of the cache's memory, in which entries lie back to back. */
final class Page {

    final ByteBuffer bytes;

    /** The address of its first entry. */
    final int address;

    /** How many of its rows the state backend does not hold yet. */
    int dirtyRows;

    /** Going from one entry's size to the next would wait for memory at every step. */
    private int[] offsets = new int[16];

    private int count;
    private int end;

    Page(ByteBuffer bytes, int address) {
        this.bytes = bytes;
        this.address = address;
    }

    boolean hasRoomFor(int size) {
        return end + size <= bytes.capacity();
    }

    CachedRow append(int size) {
        if (count == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * count);
        }
        offsets[count++] = end;
        end += size;
        return new CachedRow(this, end - size);
    }

    void takeNoMore() {
        end = bytes.capacity();
    }

    /** The entries that it has now, discarded ones too. Another thread may go through them. */
    List<CachedRow> entries() {
        int[] known = offsets;
        int size = count;
        return new AbstractList<>() {
            @Override
            public CachedRow get(int index) {
                return new CachedRow(Page.this, known[index]);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }
}
