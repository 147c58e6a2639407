package io.flinkmerge.internal.store;

import io.flinkmerge.internal.flink.CacheMemory;
import io.flinkmerge.internal.row.Key;

import org.apache.flink.util.MathUtils;

import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Finds a key's entry in the log. It is a hash table with linear probing in the cache's own memory,
 * where millions of entries cost the garbage collector nothing. A slot holds a hash and an address.
 */
final class RowIndex {

    private static final int INITIAL_SLOTS = 16;
    private static final long EMPTY = 0;

    private final CacheMemory memory;
    private final RowLog log;

    /** Many keys may share their own hash, by design or by malice, so the index makes another. */
    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

    private ByteBuffer slots;
    private int mask;
    private int entries;

    /** Keeps the compiler from dropping the loads of a prefetch. */
    @SuppressWarnings("UnusedVariable")
    private int touched;

    RowIndex(CacheMemory memory, RowLog log) {
        this.memory = memory;
        this.log = log;
        this.slots = emptySlots(INITIAL_SLOTS);
        this.mask = INITIAL_SLOTS - 1;
    }

    /** The bytes that it needs to take one more entry. */
    long bytes() {
        return isFull() ? 3L * slots.capacity() : slots.capacity();
    }

    /** Never 0, so that no slot in use looks empty. */
    int hashOf(Key key) {
        long hash = multiplier;
        for (byte each : key.bytes()) {
            hash = (hash ^ (hash >>> 29) ^ each) * multiplier;
        }
        return MathUtils.longToIntWithBitMixing(hash) | Integer.MIN_VALUE;
    }

    @Nullable CachedRow find(Key key, int hash) {
        for (int place = hash & mask; slot(place) != EMPTY; place = (place + 1) & mask) {
            if (hashIn(slot(place)) == hash) {
                CachedRow row = log.at((int) slot(place));
                if (row.hasKey(key)) {
                    return row;
                }
            }
        }
        return null;
    }

    /**
     * Brings the keys' entries into the CPU's cache. Java has no instruction for this, but loads
     * that need nothing of each other wait for memory together. So each step is a short loop of its
     * own.
     */
    void prefetch(Key[] keys) {
        int[] hashes = new int[keys.length];
        long[] found = new long[keys.length];
        for (int i = 0; i < keys.length; i++) {
            hashes[i] = hashOf(keys[i]);
        }
        for (int i = 0; i < keys.length; i++) {
            found[i] = slot(hashes[i] & mask);
        }
        for (int i = 0; i < keys.length; i++) {
            for (int place = hashes[i] + 1; found[i] != EMPTY && hashIn(found[i]) != hashes[i]; ) {
                found[i] = slot(place++ & mask);
            }
        }
        for (long slot : found) {
            touched += slot == EMPTY ? 0 : log.at((int) slot).touch();
        }
    }

    void add(CachedRow row) {
        if (isFull()) {
            grow();
        }
        insert(slotOf(row));
        entries++;
    }

    void move(CachedRow from, CachedRow to) {
        setSlot(placeOf(from), slotOf(to));
    }

    /** Closes the gap with the later slots that could not be found across it. */
    void remove(CachedRow row) {
        int gap = placeOf(row);
        for (int place = (gap + 1) & mask; slot(place) != EMPTY; place = (place + 1) & mask) {
            if (((place - hashIn(slot(place))) & mask) >= ((place - gap) & mask)) {
                setSlot(gap, slot(place));
                gap = place;
            }
        }
        setSlot(gap, EMPTY);
        entries--;
    }

    private boolean isFull() {
        return entries > mask - mask / 4;
    }

    private void grow() {
        ByteBuffer old = slots;
        slots = emptySlots(2 * (mask + 1));
        mask = 2 * mask + 1;
        for (int at = 0; at < old.capacity(); at += Long.BYTES) {
            if (old.getLong(at) != EMPTY) {
                insert(old.getLong(at));
            }
        }
        memory.free(old);
    }

    private void insert(long slot) {
        int place = hashIn(slot) & mask;
        while (slot(place) != EMPTY) {
            place = (place + 1) & mask;
        }
        setSlot(place, slot);
    }

    private int placeOf(CachedRow row) {
        int place = row.indexHash() & mask;
        while (slot(place) != slotOf(row)) {
            place = (place + 1) & mask;
        }
        return place;
    }

    private ByteBuffer emptySlots(int count) {
        ByteBuffer empty = memory.allocate(count * Long.BYTES);
        for (int at = 0; at < empty.capacity(); at += Long.BYTES) {
            empty.putLong(at, EMPTY);
        }
        return empty;
    }

    private long slot(int place) {
        return slots.getLong(place * Long.BYTES);
    }

    private void setSlot(int place, long slot) {
        slots.putLong(place * Long.BYTES, slot);
    }

    private static long slotOf(CachedRow row) {
        return ((long) row.indexHash() << Integer.SIZE) | row.address();
    }

    private static int hashIn(long slot) {
        return (int) (slot >>> Integer.SIZE);
    }
}
