package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.cell.VariantValue;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;

import static java.util.Objects.requireNonNullElse;

/**
 * Makes a changed copy of a VARIANT's object. Changes come in the order of their slots, which are
 * places in the original's tables. A changed value keeps its place among the children's bytes, and
 * a new one goes last.
 */
final class VariantObjectEditor {

    private record Insertion(int slot, int keyId, Cell value) {}

    private record Replacement(Cell old, Cell value) {}

    private final VariantValue original;
    private final List<Insertion> insertions = new ArrayList<>();
    private final SortedMap<Integer, Replacement> replacementsByOffset = new TreeMap<>();
    private final BitSet removedSlots = new BitSet();
    private final CellPieces children = new CellPieces();
    private int size;

    VariantObjectEditor(VariantValue original) {
        this.original = original;
    }

    /** Null removes the key. */
    void replace(int slot, @Nullable Cell value) {
        replacementsByOffset.put(
                original.offset(slot),
                new Replacement(
                        original.child(slot).span(), requireNonNullElse(value, Cell.NO_BYTES)));
        removedSlots.set(slot, value == null);
    }

    void insert(int slot, int keyId, Cell value) {
        insertions.add(new Insertion(slot, keyId, value));
    }

    Cell build() {
        IntUnaryOperator newOffset = copyChildren();
        int count = original.count() + insertions.size() - removedSlots.cardinality();
        int[] ids = new int[count];
        int[] offsets = new int[count + 1];
        int slot = removedSlots.nextClearBit(0);
        int inserted = 0;
        for (int i = 0; i < count; i++) {
            if (inserted < insertions.size() && insertions.get(inserted).slot() <= slot) {
                Insertion insertion = insertions.get(inserted++);
                ids[i] = insertion.keyId();
                offsets[i] = size;
                append(insertion.value());
            } else {
                ids[i] = original.keyId(slot);
                offsets[i] = newOffset.applyAsInt(original.offset(slot));
                slot = removedSlots.nextClearBit(slot + 1);
            }
        }
        offsets[count] = size;
        return children.addFirst(VariantValue.objectHeader(ids, offsets)).toCell();
    }

    /** Returns where each of the original's offsets has moved. */
    private IntUnaryOperator copyChildren() {
        Cell all = original.children();
        int[] starts = new int[replacementsByOffset.size()];
        int[] shiftsBefore = new int[starts.length + 1];
        int copied = all.offset();
        int number = 0;
        for (Replacement replacement : replacementsByOffset.values()) {
            Cell old = replacement.old();
            append(new Cell(all.bytes(), copied, old.offset() - copied));
            append(replacement.value());
            copied = old.end();
            starts[number++] = old.offset() - all.offset();
            shiftsBefore[number] = size - (copied - all.offset());
        }
        append(new Cell(all.bytes(), copied, all.end() - copied));
        return offset -> {
            int found = Arrays.binarySearch(starts, offset);
            return offset + shiftsBefore[found < 0 ? -found - 1 : found];
        };
    }

    private void append(Cell bytes) {
        children.add(bytes);
        size += bytes.length();
    }
}
