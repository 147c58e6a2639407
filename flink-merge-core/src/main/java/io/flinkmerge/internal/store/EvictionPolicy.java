package io.flinkmerge.internal.store;

import java.util.ArrayList;
import java.util.List;

/**
 * Evicts the rows that are used least often, and of those the oldest. It remembers the count of an
 * evicted row, so a hot key earns its place over several visits, and a flood of keys that come once
 * displaces only its like. Counts fade, so that keys which were hot make room.
 */
final class EvictionPolicy {

    private static final byte MAX_USES = 63;

    /** Counts are halved after this many uses for each cached row. */
    private static final int USES_PER_FADING = 32;

    /** By hash. Keys that share a place share a count, which costs a hit at worst. */
    private final byte[] evictedUses = new byte[1 << 18];

    private long usesSinceFading;

    void admitted(CachedRow row) {
        row.uses = evictedUses[placeOf(row)];
        evictedUses[placeOf(row)] = 0;
    }

    void used(CachedRow row) {
        usesSinceFading++;
        if (row.uses < MAX_USES) {
            row.uses++;
        }
    }

    /** Removes rows of at least the given size in all from a list that is in order of admission. */
    List<CachedRow> evict(List<CachedRow> rows, long bytes) {
        if (usesSinceFading > (long) USES_PER_FADING * rows.size() + evictedUses.length) {
            fade(rows);
        }
        long[] bytesByUses = new long[MAX_USES + 1];
        rows.forEach(row -> bytesByUses[row.uses] += row.size());
        int threshold = 0;
        long dueAtThreshold = bytes;
        while (threshold < MAX_USES && bytesByUses[threshold] < dueAtThreshold) {
            dueAtThreshold -= bytesByUses[threshold++];
        }

        List<CachedRow> evicted = new ArrayList<>();
        int kept = 0;
        for (int i = 0; i < rows.size(); i++) {
            CachedRow row = rows.get(i);
            if (row.uses < threshold || (row.uses == threshold && dueAtThreshold > 0)) {
                dueAtThreshold -= row.uses == threshold ? row.size() : 0;
                evictedUses[placeOf(row)] = row.uses;
                evicted.add(row);
            } else {
                rows.set(kept++, row);
            }
        }
        rows.subList(kept, rows.size()).clear();
        return evicted;
    }

    private void fade(List<CachedRow> rows) {
        usesSinceFading = 0;
        rows.forEach(row -> row.uses = (byte) (row.uses / 2));
        for (int place = 0; place < evictedUses.length; place++) {
            evictedUses[place] = (byte) (evictedUses[place] / 2);
        }
    }

    private int placeOf(CachedRow row) {
        return row.hashCode() & (evictedUses.length - 1);
    }
}
