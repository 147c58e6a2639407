package io.flinkmerge.internal.store;

import io.flinkmerge.internal.flink.CacheMemory;
import io.flinkmerge.internal.flink.Driver;
import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.flink.Subtask;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.util.function.ThrowingConsumer;

import java.io.IOException;

/** The stored rows of a subtask. */
public interface RowStore extends Rows {

    /** Opens the state of rows, behind a cache where one would help, with what a snapshot held. */
    static RowStore open(
            Subtask<?> subtask,
            ValueStateDescriptor<StoredRow> descriptor,
            StoredRowSerializer serializer,
            long cacheSize)
            throws Exception {
        KeyedBackend backend = subtask.backend();
        RowStore state = new StateRowStore(backend, descriptor);
        CacheMemory memory =
                cacheSize == 0 ? CacheMemory.onHeap(0) : backend.cacheMemory(cacheSize);
        RowStore rows =
                memory.size() == 0
                        ? state
                        : new CachedRowStore(state, backend, subtask.time(), serializer, memory);
        ClassLoader classLoader = subtask.context().getUserCodeClassLoader();
        boolean expires = descriptor.getTtlConfig().isEnabled();
        // A row that was stored without its time can only expire by the backend's clock.
        RowSnapshot.Reader restore =
                (key, row) ->
                        (expires && row != null && row.acceptedAt() == StoredRow.UNTIMED
                                        ? state
                                        : rows)
                                .put(key, row);
        backend.readRawState(group -> RowSnapshot.read(group, classLoader, restore));
        return rows;
    }

    /** Says that each of the keys is about to be asked for. */
    default void prefetch(Key[] keys) {}

    /** Visits every key that has a row. The visitor may read rows, but not write them. */
    void forEachKey(ThrowingConsumer<Key, Exception> visitor) throws Exception;

    /** How many reads a cache has had to pass on to the state backend. */
    default long misses() {
        return 0;
    }

    /** Sees to it that the snapshot which is about to be taken holds every row. */
    default void snapshot(Driver.Snapshot kind) throws IOException {}

    /** Says how much of the heap the store may fill from now on. */
    default void resize(long bytes) throws IOException {}
}
