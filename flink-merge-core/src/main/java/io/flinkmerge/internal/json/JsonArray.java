package io.flinkmerge.internal.json;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/**
 * An array, in blocks of elements. Its text is scanned only as far as an index asks, a block stays
 * text until one of its elements is needed, and an insertion moves one block's elements at most.
 */
public final class JsonArray extends JsonValue {

    private static final int BLOCK_SIZE = 512;

    private static final class Block {
        int start;
        int end;
        int count;
        @Nullable List<JsonValue> elements;

        static Block of(List<JsonValue> elements) {
            Block block = new Block();
            block.elements = new ArrayList<>(elements);
            block.count = elements.size();
            return block;
        }
    }

    private final List<Block> blocks = new ArrayList<>();

    /** Elements that were added behind the text which has not been scanned. */
    private final List<JsonValue> appended = new ArrayList<>();

    private int unscanned;
    private int countInBlocks;

    JsonArray(JsonSource source, int start, int end, int depth) {
        super(source, start, end, depth);
        this.unscanned = start + 1;
    }

    int size() {
        scanPast(Integer.MAX_VALUE);
        return countInBlocks;
    }

    boolean has(int index) {
        scanPast(index);
        return index >= 0 && index < countInBlocks;
    }

    @Nullable JsonValue get(int index) {
        return has(index) ? visit(index, List::get) : null;
    }

    List<JsonValue> elements() {
        scanPast(Integer.MAX_VALUE);
        return blocks.stream().flatMap(block -> open(block).stream()).toList();
    }

    void append(JsonValue value) {
        appended.add(value);
    }

    /** The methods below take the index of an element that the array {@link #has}. */
    void set(int index, JsonValue value) {
        visit(index, (elements, at) -> elements.set(at, value));
    }

    void insertBefore(int index, JsonValue value) {
        visit(
                index,
                (elements, at) -> {
                    elements.add(at, value);
                    return value;
                });
    }

    void remove(int index) {
        visit(index, (elements, at) -> elements.remove((int) at));
    }

    /** Drops the element at the index and all that follow it. */
    void truncate(int index) {
        unscanned = end;
        appended.clear();
        while (countInBlocks > index) {
            Block last = blocks.remove(blocks.size() - 1);
            countInBlocks -= last.count;
            if (countInBlocks < index) {
                add(Block.of(open(last).subList(0, index - countInBlocks)));
            }
        }
    }

    /** Hands the action an element's block and its place there, and notes a change of size. */
    private JsonValue visit(int index, BiFunction<List<JsonValue>, Integer, JsonValue> action) {
        int number = 0;
        int rest = index;
        while (rest >= blocks.get(number).count) {
            rest -= blocks.get(number++).count;
        }
        Block block = blocks.get(number);
        List<JsonValue> elements = open(block);
        JsonValue result = action.apply(elements, rest);
        countInBlocks += elements.size() - block.count;
        if (elements.size() >= 2 * BLOCK_SIZE) {
            List<JsonValue> half = elements.subList(BLOCK_SIZE, elements.size());
            blocks.add(number + 1, Block.of(half));
            half.clear();
        }
        block.count = elements.size();
        return result;
    }

    private void scanPast(int index) {
        while (countInBlocks <= index && unscanned < end - 1) {
            Block block = new Block();
            block.start = unscanned;
            for (; block.count < BLOCK_SIZE && unscanned < end - 1; block.count++) {
                block.end = source.valueEnd(unscanned);
                unscanned = block.end + 1;
            }
            add(block);
        }
        if (countInBlocks <= index) {
            appended.forEach(this::addToLastBlock);
            appended.clear();
        }
    }

    private void addToLastBlock(JsonValue value) {
        if (blocks.isEmpty() || blocks.get(blocks.size() - 1).count >= BLOCK_SIZE) {
            add(Block.of(List.of()));
        }
        Block last = blocks.get(blocks.size() - 1);
        open(last).add(value);
        last.count++;
        countInBlocks++;
    }

    private void add(Block block) {
        blocks.add(block);
        countInBlocks += block.count;
    }

    private List<JsonValue> open(Block block) {
        if (block.elements == null) {
            block.elements = new ArrayList<>(block.count);
            for (int position = block.start; position < block.end; ) {
                int valueEnd = source.valueEnd(position);
                block.elements.add(at(source, position, valueEnd, NOT_INDEXED, depth + 1));
                position = valueEnd + 1;
            }
        }
        return block.elements;
    }

    @Override
    void writeTo(DocumentWriter out) throws JsonException {
        DocumentWriter.Mark mark = out.open('[');
        for (Block block : blocks) {
            if (block.elements == null) {
                out.appendChildren(this, block.start, block.end);
            } else {
                write(block.elements, out);
            }
        }
        out.appendChildren(this, unscanned, end - 1);
        write(appended, out);
        out.close(']', mark);
    }

    private static void write(List<JsonValue> elements, DocumentWriter out) throws JsonException {
        for (JsonValue element : elements) {
            out.separate();
            element.writeTo(out);
        }
    }

    @Override
    void spellCanonically(StringBuilder out) {
        out.append('[');
        for (JsonValue element : elements()) {
            element.spellCanonically(out);
            out.append(',');
        }
        out.append(']');
    }
}
