package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;

import org.jspecify.annotations.Nullable;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The changes to one container that have not met their member yet. */
final class PendingChanges {

    /** More are sorted, since no choice of keys can slow that as it can a hash. */
    private static final int FEW = 8;

    private final List<Change> changes;
    private final @Nullable Comparator<Cell> keyOrder;
    private final boolean[] taken;
    private @Nullable Map<Cell, Integer> byKey;
    private int first;
    private int count;

    /** The changes have distinct keys, in the given order if there is one. */
    PendingChanges(List<Change> changes, @Nullable Comparator<Cell> keyOrder) {
        this.changes = changes;
        this.keyOrder = keyOrder;
        this.taken = new boolean[changes.size()];
        this.count = changes.size();
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** Whether the next change is for a new member that must stand before the given key. */
    boolean hasOneBefore(Cell key) {
        return keyOrder != null && count > 0 && keyOrder.compare(changes.get(first).key(), key) < 0;
    }

    Change takeNext() {
        return take(first);
    }

    /** The change that has the given key, if any. */
    @Nullable Change take(Cell key) {
        if (keyOrder == null && changes.size() > FEW) {
            Integer index = byKey().get(key);
            return index == null ? null : take(index);
        }
        int end = keyOrder == null ? changes.size() : Math.min(first + 1, changes.size());
        for (int i = first; i < end; i++) {
            if (Cell.same(changes.get(i).key(), key)) {
                return take(i);
            }
        }
        return null;
    }

    private Change take(int index) {
        taken[index] = true;
        count--;
        while (first < taken.length && taken[first]) {
            first++;
        }
        return changes.get(index);
    }

    private Map<Cell, Integer> byKey() {
        if (byKey == null) {
            byKey = new TreeMap<>(Cell.BYTE_ORDER);
            for (int i = 0; i < changes.size(); i++) {
                byKey.put(changes.get(i).key(), i);
            }
        }
        return byKey;
    }
}
