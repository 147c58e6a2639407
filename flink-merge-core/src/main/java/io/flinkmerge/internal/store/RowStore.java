package io.flinkmerge.internal.store;

import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.util.function.ThrowingConsumer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.List;

/** The stored rows of a subtask. */
public interface RowStore {

    /** Opens the state of rows, behind a cache of the given size where one would help. */
    static RowStore open(
            KeyedBackend backend,
            ValueStateDescriptor<StoredRow> descriptor,
            StoredRowSerializer serializer,
            long cacheSize) {
        RowStore state = new StateRowStore(backend, descriptor);
        return backend.keepsObjects() || cacheSize == 0
                ? state
                : new CachedRowStore(state, backend, serializer, cacheSize);
    }

    RowHandle read(Key key) throws IOException;

    /** Reads many keys at once, because each is about to be asked for. */
    default void readAhead(List<Key> keys) throws IOException {}

    /** Writes a row that is unlikely to be read soon, without reading the one that it replaces. */
    void put(Key key, @Nullable StoredRow row) throws IOException;

    /** Visits every key that has a row. The visitor may read rows, but not write them. */
    void forEachKey(ThrowingConsumer<Key, Exception> visitor) throws Exception;

    /** How many reads a cache has had to pass on to the state backend. */
    default long misses() {
        return 0;
    }

    /** Writes to the state backend all that it does not hold yet. */
    default void flush() throws IOException {}

    /** Says how much of the heap the store may fill from now on. */
    default void resize(long bytes) throws IOException {}
}
