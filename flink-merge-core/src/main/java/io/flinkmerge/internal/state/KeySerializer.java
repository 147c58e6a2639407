package io.flinkmerge.internal.state;

import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.Key;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

import java.io.IOException;

/** Writes a key as its hash, its length and its cells. */
public final class KeySerializer extends LayoutSerializer<Key> {

    private static final long serialVersionUID = 1L;

    public KeySerializer(CellSchema layout) {
        super(layout);
    }

    static void write(Key key, DataOutputView out) throws IOException {
        out.writeInt(key.hashCode());
        writeBytes(key.bytes(), out);
    }

    static Key read(DataInputView in) throws IOException {
        int hash = in.readInt();
        return new Key(readBytes(in), hash);
    }

    @Override
    public Key createInstance() {
        return Key.of(new byte[0]);
    }

    @Override
    public void serialize(Key key, DataOutputView out) throws IOException {
        write(key, out);
    }

    @Override
    public Key deserialize(DataInputView in) throws IOException {
        return read(in);
    }

    @Override
    public TypeSerializerSnapshot<Key> snapshotConfiguration() {
        Snapshot snapshot = new Snapshot();
        snapshot.layout = layout;
        return snapshot;
    }

    /** Refuses any change to the key. */
    public static final class Snapshot extends LayoutSnapshot<Key> {

        @Override
        public TypeSerializer<Key> restoreSerializer() {
            return new KeySerializer(layout);
        }
    }
}
