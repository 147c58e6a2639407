package io.flinkmerge.internal.store;

import io.flinkmerge.internal.flink.CacheMemory;

import java.util.function.Consumer;

/**
 * The pages of the row cache, oldest first. Entries are added at the end and freed a page at a time
 * from the start, so memory does not fragment however the rows' sizes change.
 */
final class RowLog {

    /** Writing out the rows of one page must not hold up a checkpoint. */
    private static final int MAX_PAGE_SIZE = 2 << 20;

    private static final int MIN_PAGE_SIZE = 256;
    private static final int MIN_PAGES = 32;

    private final CacheMemory memory;
    private final int pageSize;
    private final int addressBits;

    /** Page number n is at n modulo the length. */
    private final Page[] ring;

    private long first;
    private long next;

    RowLog(CacheMemory memory, long capacity) {
        this.memory = memory;
        this.pageSize =
                (int)
                        Math.max(
                                MIN_PAGE_SIZE,
                                Math.min(MAX_PAGE_SIZE, Long.highestOneBit(capacity / MIN_PAGES)));
        this.addressBits = Integer.numberOfTrailingZeros(pageSize / CachedRow.ALIGNMENT);
        this.ring = new Page[Math.toIntExact(capacity / pageSize + 2)];
    }

    int pageSize() {
        return pageSize;
    }

    long bytes() {
        return (next - first) * pageSize;
    }

    /** The number of the oldest page. */
    long first() {
        return first;
    }

    /** The number that the next page will get. */
    long next() {
        return next;
    }

    Page page(long number) {
        return ring[(int) (number % ring.length)];
    }

    CachedRow at(int address) {
        Page page = ring[address >>> addressBits];
        return new CachedRow(page, (address - page.address) * CachedRow.ALIGNMENT);
    }

    /** Whether an entry of this size needs no further page. */
    boolean hasRoomFor(int size) {
        return next > first && page(next - 1).hasRoomFor(size);
    }

    /** The place for a new entry. */
    CachedRow append(int size) {
        if (!hasRoomFor(size)) {
            int place = (int) (next++ % ring.length);
            ring[place] = new Page(memory.allocate(pageSize), place << addressBits);
        }
        return page(next - 1).append(size);
    }

    /** Frees the oldest page after a last visit to its entries, which may append their twins. */
    void freeOldest(Consumer<CachedRow> visitor) {
        Page oldest = page(first);
        oldest.takeNoMore();
        oldest.entries().forEach(visitor);
        memory.free(oldest.bytes);
        ring[(int) (first++ % ring.length)] = null;
    }
}
