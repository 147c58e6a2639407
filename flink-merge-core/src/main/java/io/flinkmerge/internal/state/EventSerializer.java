package io.flinkmerge.internal.state;

import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.types.RowKind;

import java.io.IOException;

/** Writes an event as its key, its kind, its time if it has one, its sequence and its cells. */
public final class EventSerializer extends LayoutSerializer<Event> {

    private static final long serialVersionUID = 1L;

    private static final int KIND_BITS = 0b011;
    private static final int HAS_TIME = 0b100;

    public EventSerializer(CellSchema layout) {
        super(layout);
    }

    /** The event in this serializer's layout. */
    public Event current(Event event) {
        return event.withCells(layout, migrate(event.layout(), event.cells()));
    }

    @Override
    public Event createInstance() {
        return new Event(
                Key.of(new byte[0]), RowKind.INSERT, Event.NO_TIME, 0, layout, layout.blank());
    }

    @Override
    public void serialize(Event event, DataOutputView out) throws IOException {
        KeySerializer.write(event.key(), out);
        if (event.time() == Event.NO_TIME) {
            out.writeByte(event.kind().toByteValue());
        } else {
            out.writeByte(event.kind().toByteValue() | HAS_TIME);
            out.writeLong(event.time());
        }
        writeUnsigned(event.sequence(), out);
        writeBytes(migrate(event.layout(), event.cells()), out);
    }

    @Override
    public Event deserialize(DataInputView in) throws IOException {
        Key key = KeySerializer.read(in);
        byte flags = in.readByte();
        long time = (flags & HAS_TIME) == 0 ? Event.NO_TIME : in.readLong();
        long sequence = readUnsigned(in);
        RowKind kind = RowKind.fromByteValue((byte) (flags & KIND_BITS));
        return new Event(key, kind, time, sequence, layout, readBytes(in));
    }

    @Override
    public TypeSerializerSnapshot<Event> snapshotConfiguration() {
        Snapshot snapshot = new Snapshot();
        snapshot.layout = layout;
        return snapshot;
    }

    /** Lets columns be added, dropped, reordered and widened. */
    public static final class Snapshot extends LayoutSnapshot<Event> {

        @Override
        public TypeSerializer<Event> restoreSerializer() {
            return new EventSerializer(layout);
        }
    }
}
