package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.json.DocumentWriter;
import io.flinkmerge.internal.json.JsonException;
import io.flinkmerge.internal.json.JsonValue;

import org.jspecify.annotations.Nullable;

/** Reads and writes a column of JSON text as a tree, and keeps its index up to date. */
final class JsonColumn {

    private final int cell;
    private final int indexCell;
    private final DocumentWriter writer = new DocumentWriter();

    JsonColumn(ColumnSlot column) {
        this.cell = column.cell();
        this.indexCell = column.indexCell();
    }

    static JsonValue parse(Cell incoming, String expected) throws InvalidJsonException {
        try {
            return JsonValue.parse(incoming.bytes(), incoming.offset(), incoming.length());
        } catch (JsonException e) {
            throw new InvalidJsonException(expected, String.valueOf(e.getMessage()));
        }
    }

    /** A document and its index, which lie in the same array. */
    static JsonValue indexed(Cell text, Cell index) {
        return JsonValue.stored(
                text.bytes(), text.offset(), text.length(), index.offset(), index.length());
    }

    /** The stored value; null for NULL. */
    @Nullable JsonValue read(RowEditor row) throws JsonException {
        return read(row.before().valueOrNull(cell), row.before().valueOrNull(indexCell));
    }

    /** Text without an index has to be checked first. */
    private static @Nullable JsonValue read(@Nullable Cell text, @Nullable Cell index)
            throws JsonException {
        if (text == null) {
            return null;
        }
        try {
            return index == null
                    ? JsonValue.parse(text.bytes(), text.offset(), text.length())
                    : indexed(text, index);
        } catch (JsonException e) {
            throw e.in("the stored text");
        }
    }

    /** For strategies that replace stored text which is not JSON. */
    static @Nullable JsonValue readIfValid(@Nullable Cell text, @Nullable Cell index) {
        try {
            return read(text, index);
        } catch (JsonException notJson) {
            return null;
        }
    }

    void write(JsonValue value, RowEditor row) throws JsonException {
        writer.write(value);
        row.replace(cell).write(writer.document(), 0, writer.documentLength());
        row.replace(indexCell).write(writer.index(), 0, writer.indexLength());
    }
}
