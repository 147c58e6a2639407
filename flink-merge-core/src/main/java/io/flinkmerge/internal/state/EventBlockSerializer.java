package io.flinkmerge.internal.state;

import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventBlock;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Writes a block as its length and its events, each as {@link EventSerializer} does. */
public final class EventBlockSerializer extends LayoutSerializer<EventBlock> {

    private static final long serialVersionUID = 1L;

    private static final int USUAL_EVENT_BYTES = 64;

    private final EventSerializer events;

    public EventBlockSerializer(CellSchema layout) {
        super(layout);
        this.events = new EventSerializer(layout);
    }

    public EventBlock pack(Collection<Event> unpacked) throws IOException {
        DataOutputSerializer out =
                new DataOutputSerializer(USUAL_EVENT_BYTES * unpacked.size() + 1);
        for (Event event : unpacked) {
            events.serialize(event, out);
        }
        return new EventBlock(layout, out.getCopyOfBuffer());
    }

    /** The block's events in this serializer's layout. */
    public List<Event> unpack(EventBlock block) throws IOException {
        boolean isCurrent = block.layout().equals(layout);
        EventSerializer reader = isCurrent ? events : new EventSerializer(block.layout());
        List<Event> unpacked = new ArrayList<>();
        for (DataInputDeserializer in = new DataInputDeserializer(block.bytes());
                in.available() > 0; ) {
            Event event = reader.deserialize(in);
            unpacked.add(isCurrent ? event : events.current(event));
        }
        return unpacked;
    }

    @Override
    public EventBlock createInstance() {
        return new EventBlock(layout, new byte[0]);
    }

    @Override
    public void serialize(EventBlock block, DataOutputView out) throws IOException {
        writeBytes((block.layout().equals(layout) ? block : pack(unpack(block))).bytes(), out);
    }

    @Override
    public EventBlock deserialize(DataInputView in) throws IOException {
        return new EventBlock(layout, readBytes(in));
    }

    @Override
    public TypeSerializerSnapshot<EventBlock> snapshotConfiguration() {
        Snapshot snapshot = new Snapshot();
        snapshot.layout = layout;
        return snapshot;
    }

    /** Lets columns be added, dropped, reordered and widened. */
    public static final class Snapshot extends LayoutSnapshot<EventBlock> {

        @Override
        public TypeSerializer<EventBlock> restoreSerializer() {
            return new EventBlockSerializer(layout);
        }
    }
}
