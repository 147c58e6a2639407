package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.json.JsonMerger;
import io.flinkmerge.internal.json.JsonText;
import io.flinkmerge.internal.strategy.InvalidJsonException;
import io.flinkmerge.strategy.JsonMode;

import java.util.ArrayList;
import java.util.List;

/** Reads JSON text in one pass over its normal form, in which equal keys have equal bytes. */
final class JsonPatchReader implements PatchReader {

    private static final Shape OBJECT =
            new Shape() {
                @Override
                public Syntax syntax() {
                    return Syntax.JSON_OBJECT;
                }

                @Override
                public Cell keyOf(Cell member, int index) {
                    int end = JsonText.stringEnd(member.bytes(), member.offset());
                    return new Cell(member.bytes(), member.offset(), end - member.offset());
                }

                @Override
                public int valueOffset(Cell key) {
                    return key.length() + 1;
                }

                @Override
                public Shape shapeOf(Cell key, Cell value) {
                    return this;
                }
            };

    private final JsonMerger normaliser = JsonMerger.append();
    private final JsonMode mode;
    private final boolean removesNulls;
    private byte[] text = {};
    private int position;

    JsonPatchReader(JsonMode mode, boolean removesNulls) {
        this.mode = mode;
        this.removesNulls = removesNulls;
    }

    @Override
    public Shape shape() {
        return OBJECT;
    }

    @Override
    public List<Change> read(Cell value) throws InvalidJsonException {
        if (!normaliser.load(value.bytes(), value.offset(), value.length())) {
            throw new InvalidJsonException(normaliser.problem());
        }
        text = normaliser.document();
        position = 0;
        return readObject();
    }

    private List<Change> readObject() {
        List<Change> changes = new ArrayList<>(4);
        position++;
        while (text[position] != '}') {
            position += text[position] == ',' ? 1 : 0;
            int start = position;
            position = JsonText.stringEnd(text, start);
            Cell key = readSince(start);
            byte first = text[++position];
            if (first == '{' && mode != JsonMode.OVERRIDE) {
                changes.add(Change.merge(key, readSince(start), OBJECT, readObject()));
            } else {
                skipValue();
                boolean removes = removesNulls && first == 'n';
                changes.add(removes ? Change.remove(key) : Change.set(key, readSince(start)));
            }
        }
        position++;
        return changes;
    }

    private void skipValue() {
        if (text[position] != '{' && text[position] != '[') {
            position = JsonText.scalarEnd(text, position);
            return;
        }
        int depth = 0;
        do {
            byte next = text[position];
            position = next == '"' ? JsonText.stringEnd(text, position) : position + 1;
            depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
        } while (depth > 0);
    }

    private Cell readSince(int start) {
        return new Cell(text, start, position - start);
    }
}
