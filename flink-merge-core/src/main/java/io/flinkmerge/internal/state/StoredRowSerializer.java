package io.flinkmerge.internal.state;

import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.StoredRow;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

import java.io.IOException;

/** Writes a stored row as its time, its length and its cells. */
public final class StoredRowSerializer extends LayoutSerializer<StoredRow> {

    private static final long serialVersionUID = 1L;

    public StoredRowSerializer(CellSchema layout) {
        super(layout);
    }

    /** A row in this serializer's layout. */
    public StoredRow rowOf(byte[] cells, long acceptedAt) {
        return new StoredRow(layout, cells, acceptedAt);
    }

    /** The row's cells in this serializer's layout. */
    public byte[] cellsOf(StoredRow row) {
        return migrate(row.layout(), row.cells());
    }

    @Override
    public StoredRow createInstance() {
        return rowOf(layout.blank(), StoredRow.UNTIMED);
    }

    @Override
    public void serialize(StoredRow row, DataOutputView out) throws IOException {
        writeUnsigned(row.acceptedAt() - StoredRow.UNTIMED, out);
        writeBytes(cellsOf(row), out);
    }

    @Override
    public StoredRow deserialize(DataInputView in) throws IOException {
        long acceptedAt = readUnsigned(in) + StoredRow.UNTIMED;
        return rowOf(readBytes(in), acceptedAt);
    }

    @Override
    public TypeSerializerSnapshot<StoredRow> snapshotConfiguration() {
        Snapshot snapshot = new Snapshot();
        snapshot.layout = layout;
        return snapshot;
    }

    /** Lets columns be added, dropped, reordered and widened. */
    public static final class Snapshot extends LayoutSnapshot<StoredRow> {

        @Override
        public TypeSerializer<StoredRow> restoreSerializer() {
            return new StoredRowSerializer(layout);
        }
    }
}
