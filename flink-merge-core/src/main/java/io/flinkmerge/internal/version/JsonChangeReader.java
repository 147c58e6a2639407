package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.json.JsonMerger;
import io.flinkmerge.internal.json.JsonStrings;
import io.flinkmerge.internal.json.JsonText;
import io.flinkmerge.internal.strategy.ArrayKey;
import io.flinkmerge.internal.strategy.InvalidJsonException;
import io.flinkmerge.internal.strategy.MissingKeyException;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Reads a JSON object in one pass over its normal form. */
final class JsonChangeReader implements ChangeReader {

    private final JsonMerger normaliser = JsonMerger.append();
    private final PatchRules rules;
    private final JsonObjectShape root = new JsonObjectShape();
    private final List<KeyedArray> arrays = new ArrayList<>();
    private byte[] text = {};
    private int position;

    /** A reader for documents in which the arrays at the given paths merge by key. */
    JsonChangeReader(PatchRules rules, Map<List<String>, ArrayKey> keys) {
        this.rules = rules;
        keys.forEach(
                (path, key) -> {
                    KeyedArray array = KeyedArray.ofJson(key, rules);
                    arrays.add(array);
                    root.addArray(path.stream().map(JsonChangeReader::quoted).toList(), array);
                });
    }

    private static Cell quoted(String name) {
        return Cell.of(JsonStrings.quote(name).getBytes(UTF_8));
    }

    @Override
    public Shape shape() {
        return root;
    }

    @Override
    public List<Change> read(Cell value) throws InvalidJsonException {
        arrays.forEach(KeyedArray::forgetMissingKeys);
        return readNormalised(normalise(value));
    }

    @Override
    public List<Change> readCopy(Cell value) throws InvalidJsonException {
        return readNormalised(Arrays.copyOf(normalise(value), normaliser.documentLength()));
    }

    @Override
    public void checkKeys() throws MissingKeyException {
        for (KeyedArray array : arrays) {
            array.checkKeys();
        }
    }

    @Override
    public boolean keepsInvalidText() {
        return true;
    }

    private byte[] normalise(Cell value) throws InvalidJsonException {
        if (!normaliser.load(value.bytes(), value.offset(), value.length())) {
            throw new InvalidJsonException(normaliser.problem());
        }
        return normaliser.document();
    }

    private List<Change> readNormalised(byte[] document) throws InvalidJsonException {
        text = document;
        position = 0;
        return readObject(root);
    }

    private List<Change> readObject(JsonObjectShape shape) throws InvalidJsonException {
        List<Change> changes = new ArrayList<>(4);
        position++;
        while (text[position] != '}') {
            position += text[position] == ',' ? 1 : 0;
            int start = position;
            position = JsonText.stringEnd(text, start);
            Cell key = readSince(start);
            byte first = text[++position];
            if (first == '{' && rules.mergesNested()) {
                JsonObjectShape inner = shape.objectAt(key);
                changes.add(Change.merge(key, readSince(start), inner, readObject(inner)));
            } else {
                changes.add(readValue(key, first == '[' ? shape.arrayAt(key) : null));
            }
        }
        position++;
        return changes;
    }

    private Change readValue(Cell key, @Nullable KeyedArray array) throws InvalidJsonException {
        Cell prefix = readSince(key.offset());
        int start = position;
        position = JsonText.valueEnd(text, start);
        if (array != null) {
            return Change.merge(key, prefix, array, array.readElements(readSince(start)));
        }
        return rules.removesNulls() && text[start] == 'n'
                ? Change.remove(key)
                : Change.set(key, readSince(key.offset()));
    }

    private Cell readSince(int start) {
        return new Cell(text, start, position - start);
    }
}
