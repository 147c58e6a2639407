package io.flinkmerge.jdbc.internal.connector;

import io.flinkmerge.jdbc.internal.access.KeyRange;

import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The state of a scan. A bound is a letter for its class and then its text, or nothing. */
final class RangeSerializers {

    private static final int VERSION = 1;
    private static final int NOT_DIVIDED = -1;

    private RangeSerializers() {}

    /** The range that a reader is at. */
    static final class One implements SimpleVersionedSerializer<KeyRange> {

        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(KeyRange range) throws IOException {
            return new Unassigned().serialize(Optional.of(List.of(range)));
        }

        @Override
        public KeyRange deserialize(int version, byte[] bytes) throws IOException {
            return new Unassigned().deserialize(version, bytes).orElseThrow().get(0);
        }
    }

    /** The ranges that no reader has taken; empty until the table has been divided. */
    static final class Unassigned implements SimpleVersionedSerializer<Optional<List<KeyRange>>> {

        @Override
        public int getVersion() {
            return VERSION;
        }

        @Override
        public byte[] serialize(Optional<List<KeyRange>> ranges) throws IOException {
            DataOutputSerializer out = new DataOutputSerializer(64);
            out.writeInt(ranges.map(List::size).orElse(NOT_DIVIDED));
            for (KeyRange range : ranges.orElse(List.of())) {
                out.writeInt(range.index());
                out.writeUTF(textOf(range.from()));
                out.writeUTF(textOf(range.to()));
                out.writeLong(range.rowsRead());
            }
            return out.getCopyOfBuffer();
        }

        @Override
        public Optional<List<KeyRange>> deserialize(int version, byte[] bytes) throws IOException {
            DataInputDeserializer in = new DataInputDeserializer(bytes);
            int count = in.readInt();
            List<KeyRange> ranges = new ArrayList<>();
            for (int i = 0; i < count; i++) {
                ranges.add(
                        new KeyRange(
                                in.readInt(),
                                boundOf(in.readUTF()),
                                boundOf(in.readUTF()),
                                in.readLong()));
            }
            return count == NOT_DIVIDED ? Optional.empty() : Optional.of(ranges);
        }
    }

    private static String textOf(@Nullable Object bound) {
        if (bound instanceof byte[] bytes) {
            return "b" + HexFormat.of().formatHex(bytes);
        }
        return bound == null ? "" : (bound instanceof Number ? "n" : "s") + bound;
    }

    private static @Nullable Object boundOf(String text) {
        if (text.isEmpty()) {
            return null;
        }
        return switch (text.charAt(0)) {
            case 'b' -> HexFormat.of().parseHex(text.substring(1));
            case 'n' -> new BigDecimal(text.substring(1));
            default -> text.substring(1);
        };
    }
}
