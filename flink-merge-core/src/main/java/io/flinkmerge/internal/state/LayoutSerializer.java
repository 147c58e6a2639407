package io.flinkmerge.internal.state;

import io.flinkmerge.internal.row.CellSchema;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.function.UnaryOperator;

/**
 * A serializer of things made of cells, which knows what the cells mean.
 *
 * <p>The heap backend restores objects without converting them, so they carry the layout they were
 * written in, and are brought up to date when they are next read or written.
 */
abstract class LayoutSerializer<T> extends TypeSerializer<T> {

    private static final long serialVersionUID = 1L;

    final CellSchema layout;

    private transient @Nullable IdentityHashMap<CellSchema, UnaryOperator<byte[]>> migrations;

    /** An equal layout of another operator. A thread that misses it merely takes longer. */
    private transient @Nullable CellSchema twin;

    LayoutSerializer(CellSchema layout) {
        this.layout = layout;
    }

    /** The given cells in this serializer's layout. */
    @SuppressWarnings("ReferenceEquality")
    final byte[] migrate(CellSchema from, byte[] cells) {
        return from == layout || from == twin ? cells : migration(from).apply(cells);
    }

    /** Synchronized because snapshots are written in another thread. */
    private synchronized UnaryOperator<byte[]> migration(CellSchema from) {
        if (migrations == null) {
            migrations = new IdentityHashMap<>();
        }
        return migrations.computeIfAbsent(
                from,
                old -> {
                    if (!old.equals(layout)) {
                        return new Migration(old, layout)::apply;
                    }
                    twin = old;
                    return cells -> cells;
                });
    }

    static void writeBytes(byte[] bytes, DataOutputView out) throws IOException {
        writeUnsigned(bytes.length, out);
        out.write(bytes);
    }

    static byte[] readBytes(DataInputView in) throws IOException {
        byte[] bytes = new byte[(int) readUnsigned(in)];
        in.readFully(bytes);
        return bytes;
    }

    /** Unsigned LEB128. */
    static void writeUnsigned(long value, DataOutputView out) throws IOException {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            out.writeByte((int) rest | 0x80);
        }
        out.writeByte((int) rest);
    }

    static long readUnsigned(DataInputView in) throws IOException {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.readByte();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }

    @Override
    public final boolean isImmutableType() {
        return true;
    }

    @Override
    public final TypeSerializer<T> duplicate() {
        return this;
    }

    @Override
    public final T copy(T from) {
        return from;
    }

    @Override
    public final T copy(T from, T reuse) {
        return from;
    }

    @Override
    public final void copy(DataInputView source, DataOutputView target) throws IOException {
        serialize(deserialize(source), target);
    }

    @Override
    public final T deserialize(T reuse, DataInputView source) throws IOException {
        return deserialize(source);
    }

    @Override
    public final int getLength() {
        return -1;
    }

    @Override
    @SuppressWarnings("EqualsGetClass")
    public final boolean equals(@Nullable Object other) {
        return other != null
                && getClass() == other.getClass()
                && layout.equals(((LayoutSerializer<?>) other).layout);
    }

    @Override
    public final int hashCode() {
        return layout.hashCode();
    }
}
