package io.flinkmerge.internal.store;

import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;

import org.apache.flink.util.function.ThrowingConsumer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

/** A row that is written through to wherever it was read from. */
public final class StateHandle implements RowHandle {

    private final Key key;
    private final ThrowingConsumer<@Nullable StoredRow, IOException> writer;
    private @Nullable StoredRow row;

    public StateHandle(
            Key key,
            @Nullable StoredRow row,
            ThrowingConsumer<@Nullable StoredRow, IOException> writer) {
        this.key = key;
        this.row = row;
        this.writer = writer;
    }

    @Override
    public Key key() {
        return key;
    }

    @Override
    public @Nullable StoredRow get() {
        return row;
    }

    @Override
    public void set(@Nullable StoredRow next) throws IOException {
        row = next;
        writer.accept(next);
    }
}
