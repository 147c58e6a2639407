package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.cell.VariantKeys;
import io.flinkmerge.internal.cell.VariantValue;
import io.flinkmerge.strategy.JsonMode;

import org.jspecify.annotations.Nullable;

/** Merges one VARIANT object into another in their binary form, copying what stays unread. */
final class VariantSplice {

    private static final int MAX_DEPTH = 1_000;
    private static final int MAX_SIZE = 1 << 24;

    private final JsonMode mode;
    private final VariantKeyIds keys;

    private VariantSplice(JsonMode mode, VariantKeyIds keys) {
        this.mode = mode;
        this.keys = keys;
    }

    /** Returns null if either value is no object, or if the result is due to be built anew. */
    static @Nullable CellPieces apply(JsonMode mode, Cell stored, Cell patch)
            throws OverflowException {
        if (!VariantValue.of(stored).isObject() || !VariantValue.of(patch).isObject()) {
            return null;
        }
        VariantKeys storedKeys = new VariantKeys(stored);
        VariantKeyIds keys = new VariantKeyIds(storedKeys, new VariantKeys(patch));
        Cell value =
                new VariantSplice(mode, keys)
                        .merge(
                                VariantValue.of(stored),
                                VariantValue.of(patch),
                                mode == JsonMode.MERGE_PATCH,
                                1);
        Cell metadata = keys.metadata();
        // The names of removed keys stay in the metadata. Each time that it doubles, they go.
        if (Integer.highestOneBit(metadata.length()) > storedKeys.metadata().length()) {
            return null;
        }
        if (value.length() > MAX_SIZE) {
            throw OverflowException.ofVariant();
        }
        CellPieces merged = new CellPieces();
        merged.addChild(value);
        merged.addChild(metadata);
        return merged;
    }

    private Cell merge(VariantValue stored, VariantValue patch, boolean removesNulls, int level)
            throws OverflowException {
        VariantObjectEditor merged = new VariantObjectEditor(stored);
        for (int i = 0; i < patch.count(); i++) {
            int slot = keys.find(stored, patch.keyId(i));
            VariantValue old = slot < 0 ? null : stored.child(slot);
            VariantValue sent = patch.child(i);
            Cell value =
                    removesNulls && sent.isNull()
                            ? null
                            : mergeChild(old, sent, removesNulls, level);
            if (old != null) {
                merged.replace(slot, value);
            } else if (value != null) {
                merged.insert(-slot - 1, keys.storedId(patch.keyId(i)), value);
            }
        }
        return merged.build();
    }

    /** Even a value that replaces another is rebuilt, for the ids of its keys. */
    private Cell mergeChild(
            @Nullable VariantValue old, VariantValue sent, boolean removesNulls, int depth)
            throws OverflowException {
        if (!sent.isObject() && !sent.isArray()) {
            return sent.span();
        }
        if (depth == MAX_DEPTH) {
            throw OverflowException.ofVariant();
        }
        if (sent.isObject()) {
            VariantValue base =
                    old != null && old.isObject() && mode != JsonMode.OVERRIDE
                            ? old
                            : VariantValue.EMPTY_OBJECT;
            return merge(base, sent, removesNulls, depth + 1);
        }
        CellPieces elements = new CellPieces();
        int[] offsets = new int[sent.count() + 1];
        for (int i = 0; i < sent.count(); i++) {
            Cell element = mergeChild(null, sent.child(i), false, depth + 1);
            elements.add(element);
            offsets[i + 1] = offsets[i] + element.length();
        }
        return elements.addFirst(VariantValue.arrayHeader(offsets)).toCell();
    }
}
