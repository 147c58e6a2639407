package io.flinkmerge.internal.cell;

import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;

import org.jspecify.annotations.Nullable;

import java.util.function.BiConsumer;
import java.util.function.Function;

/** Converts one type's values between Flink's internal data structures and cells. */
public final class CellCodec {

    private final BiConsumer<Object, CellWriter> writer;
    private final Function<Cell, Object> reader;

    CellCodec(BiConsumer<Object, CellWriter> writer, Function<Cell, Object> reader) {
        this.writer = writer;
        this.reader = reader;
    }

    /** The codec for a type that came from {@link StoredTypes#of}. */
    public static CellCodec of(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case ARRAY -> NestedCodecs.array(((ArrayType) type).getElementType());
            case MAP, MULTISET ->
                    NestedCodecs.map(StoredTypes.keyOf(type), StoredTypes.valueOf(type));
            case ROW -> NestedCodecs.row(type.getChildren());
            default -> ScalarCodecs.of(type);
        };
    }

    public void write(@Nullable Object value, CellWriter out) {
        if (value == null) {
            out.writeNull();
        } else {
            writer.accept(value, out);
        }
    }

    public Object read(Cell cell) {
        return reader.apply(cell);
    }

    public @Nullable Object readOrNull(@Nullable Cell cell) {
        return cell == null ? null : read(cell);
    }

    /** The value as a cell of its own. */
    public Cell toCell(Object value) {
        CellWriter out = new CellWriter();
        writer.accept(value, out);
        return Cell.at(out.buffer(), 0);
    }
}
