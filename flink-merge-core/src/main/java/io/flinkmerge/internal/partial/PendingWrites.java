package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.row.Key;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Pending writes by key, in the order in which they were put. None may change while it is here. */
final class PendingWrites {

    private final Map<Key, PendingWrite> writes = new LinkedHashMap<>();
    private long bytes;

    int size() {
        return writes.size();
    }

    long bytes() {
        return bytes;
    }

    void put(PendingWrite write) {
        writes.put(write.key, write);
        bytes += write.size();
    }

    @Nullable PendingWrite remove(Key key) {
        PendingWrite write = writes.isEmpty() ? null : writes.remove(key);
        bytes -= write == null ? 0 : write.size();
        return write;
    }

    List<PendingWrite> removeAll() {
        List<PendingWrite> removed = List.copyOf(writes.values());
        writes.clear();
        bytes = 0;
        return removed;
    }
}
