package io.flinkmerge.internal.store;

import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;

import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.util.function.ThrowingConsumer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

/** Rows in keyed state, read and written for every event. */
final class StateRowStore implements RowStore {

    private final KeyedBackend backend;
    private final String name;
    private final ValueState<@Nullable StoredRow> rows;

    StateRowStore(KeyedBackend backend, ValueStateDescriptor<StoredRow> descriptor) {
        this.backend = backend;
        this.name = descriptor.getName();
        this.rows = backend.context().getState(descriptor);
    }

    @Override
    public RowHandle read(Key key) throws IOException {
        backend.select(key);
        return new StateHandle(key, rows.value(), row -> put(key, row));
    }

    @Override
    public void put(Key key, @Nullable StoredRow row) throws IOException {
        backend.select(key);
        if (row == null) {
            rows.clear();
        } else {
            rows.update(row);
        }
    }

    @Override
    public void forEachKey(ThrowingConsumer<Key, Exception> visitor) throws Exception {
        backend.forEachKey(name, visitor);
    }
}
