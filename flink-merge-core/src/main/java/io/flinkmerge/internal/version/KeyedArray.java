package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.json.JsonText;
import io.flinkmerge.internal.strategy.ArrayKey;
import io.flinkmerge.internal.strategy.Elements;
import io.flinkmerge.internal.strategy.InvalidJsonException;
import io.flinkmerge.internal.strategy.JsonElements;
import io.flinkmerge.internal.strategy.MissingKeyException;
import io.flinkmerge.internal.strategy.RowElements;

import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/** An array whose elements have keys, and so merge like the members of an object. */
abstract class KeyedArray implements Shape, ChangeReader {

    private final ArrayKey arrayKey;
    private final Elements elements;
    private final PatchRules rules;
    private int missingKeys;

    private KeyedArray(ArrayKey arrayKey, Elements elements, PatchRules rules) {
        this.arrayKey = arrayKey;
        this.elements = elements;
        this.rules = rules;
    }

    static KeyedArray ofJson(ArrayKey key, PatchRules rules) {
        return new OfJson(key, rules);
    }

    static KeyedArray ofRows(ArrayKey key, RowType type, PatchRules rules) {
        return new OfRows(key, type, rules);
    }

    abstract List<Cell> membersOf(Cell array);

    /** The element that a member is; null for NULL. */
    abstract @Nullable Cell elementOf(Cell member);

    /** The change that merges an element into the stored one. */
    abstract Change merging(Cell key, Cell element) throws InvalidJsonException;

    @Override
    public List<Change> read(Cell value) throws InvalidJsonException {
        forgetMissingKeys();
        return readElements(value);
    }

    /** The changes of an array that is valid, and has no white space if it is text. */
    List<Change> readElements(Cell array) throws InvalidJsonException {
        List<Change> changes = new ArrayList<>();
        List<Change> withoutKey = new ArrayList<>();
        for (Cell member : membersOf(array)) {
            Cell key = keyOf(member, 0);
            if (key == null) {
                withoutKey.add(Change.set(Cell.NO_BYTES, member));
            } else if (rules.isPatch() && elements.isRemoval()) {
                changes.add(Change.remove(key));
            } else if (arrayKey.mergesElements()) {
                changes.add(merging(key, requireNonNull(elementOf(member))));
            } else {
                changes.add(Change.set(key, member));
            }
        }
        List<Change> combined = Change.combined(changes, null);
        if (rules.isPatch()) {
            missingKeys += withoutKey.size();
        } else {
            // Another writer has stored them, and no event can name them.
            combined.addAll(withoutKey);
        }
        return combined;
    }

    void forgetMissingKeys() {
        missingKeys = 0;
    }

    @Override
    public void checkKeys() throws MissingKeyException {
        if (missingKeys > 0) {
            throw new MissingKeyException(missingKeys, arrayKey);
        }
    }

    @Override
    public Shape shape() {
        return this;
    }

    @Override
    public @Nullable Cell keyOf(Cell member, int index) {
        Cell element = elementOf(member);
        if (element == null) {
            return null;
        }
        elements.pointTo(element);
        return elements.key();
    }

    @Override
    public int valueOffset(Cell key) {
        return 0;
    }

    private static final class OfRows extends KeyedArray {

        private final CellShape row;

        OfRows(ArrayKey key, RowType type, PatchRules rules) {
            super(key, new RowElements(key, type, rules.mode()), rules);
            row = CellShape.of(type, rules);
        }

        @Override
        public Syntax syntax() {
            return Syntax.CELLS;
        }

        @Override
        public Shape shapeOf(Cell key, Cell value) {
            return row;
        }

        @Override
        List<Cell> membersOf(Cell array) {
            List<Cell> members = new ArrayList<>();
            for (ByteReader cells = new ByteReader(array); cells.hasMore(); ) {
                members.add(cells.readWholeCell());
            }
            return members;
        }

        @Override
        @Nullable Cell elementOf(Cell member) {
            return Cell.atOrNull(member.bytes(), member.offset());
        }

        @Override
        Change merging(Cell key, Cell element) {
            return Change.merge(key, Cell.NO_BYTES, row, row.read(element));
        }
    }

    private static final class OfJson extends KeyedArray {

        private final JsonChangeReader objects;

        OfJson(ArrayKey key, PatchRules rules) {
            super(key, new JsonElements(key, rules.mode()), rules);
            objects = new JsonChangeReader(rules, Map.of());
        }

        @Override
        public List<Change> read(Cell text) throws InvalidJsonException {
            return super.read(JsonElements.parseArray(text));
        }

        @Override
        public Syntax syntax() {
            return Syntax.JSON_ARRAY;
        }

        @Override
        public Shape shapeOf(Cell key, Cell value) {
            return JsonObjectShape.PLAIN;
        }

        @Override
        List<Cell> membersOf(Cell array) {
            List<Cell> members = new ArrayList<>();
            for (int start = array.offset() + 1; start < array.end() - 1; ) {
                int end = JsonText.valueEnd(array.bytes(), start);
                members.add(new Cell(array.bytes(), start, end - start));
                start = end + 1;
            }
            return members;
        }

        @Override
        Cell elementOf(Cell member) {
            return member;
        }

        @Override
        Change merging(Cell key, Cell element) throws InvalidJsonException {
            return Change.merge(
                    key, Cell.NO_BYTES, JsonObjectShape.PLAIN, objects.readCopy(element));
        }
    }
}
