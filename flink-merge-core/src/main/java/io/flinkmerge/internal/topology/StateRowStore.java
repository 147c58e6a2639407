package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;

import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

/** Rows in keyed state, read and written for every event. */
final class StateRowStore implements RowStore {

    private final KeyedBackend backend;
    private final ValueState<@Nullable StoredRow> rows;

    StateRowStore(KeyedBackend backend, ValueStateDescriptor<StoredRow> descriptor) {
        this.backend = backend;
        this.rows = backend.context().getState(descriptor);
    }

    @Override
    public @Nullable StoredRow get(Key key) throws IOException {
        backend.select(key);
        return rows.value();
    }

    @Override
    public void update(Key key, @Nullable StoredRow row) throws IOException {
        backend.select(key);
        if (row == null) {
            rows.clear();
        } else {
            rows.update(row);
        }
    }
}
