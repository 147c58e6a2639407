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

    CellPieces build() {
        int[] storedIds = original.keyIds();
        int[] storedOffsets = original.offsets();
        copyChildren(storedOffsets);
        int count = original.count() + insertions.size() - removedSlots.cardinality();
        int[] ids = new int[count];
        int[] offsets = new int[count + 1];
        int slot = removedSlots.nextClearBit(0);
        int inserted = 0;
        for (int i = 0; i < count; ) {
            int nextInsertion =
                    inserted < insertions.size()
                            ? insertions.get(inserted).slot()
                            : Integer.MAX_VALUE;
            if (nextInsertion <= slot) {
                Insertion insertion = insertions.get(inserted++);
                ids[i] = insertion.keyId();
                offsets[i++] = children.length();
                children.add(insertion.value());
            } else {
                int nextRemoval = removedSlots.nextSetBit(slot);
                int run =
                        Math.min(nextInsertion, nextRemoval < 0 ? original.count() : nextRemoval)
                                - slot;
                System.arraycopy(storedIds, slot, ids, i, run);
                System.arraycopy(storedOffsets, slot, offsets, i, run);
                i += run;
                slot = removedSlots.nextClearBit(slot + run);
            }
        }
        offsets[count] = children.length();
        return children.addFirst(VariantValue.objectHeader(ids, offsets));
    }

    /** Also moves the original's offsets to where their children now are. */
    private void copyChildren(int[] offsets) {
        Cell all = original.children();
        int[] starts = new int[replacementsByOffset.size()];
        int[] shiftsBefore = new int[starts.length + 1];
        int copied = all.offset();
        int number = 0;
        for (Replacement replacement : replacementsByOffset.values()) {
            Cell old = replacement.old();
            children.add(all.bytes(), copied, old.offset());
            children.add(replacement.value());
            copied = old.end();
            starts[number++] = old.offset() - all.offset();
            shiftsBefore[number] = children.length() - (copied - all.offset());
        }
        children.add(all.bytes(), copied, all.end());
        for (int i = 0; i < offsets.length; i++) {
            int found = Arrays.binarySearch(starts, offsets[i]);
            offsets[i] += shiftsBefore[found < 0 ? -found - 1 : found];
        }
    }
}
