package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.internal.cell.VariantKeys;
import io.flinkmerge.internal.cell.VariantValue;
import io.flinkmerge.internal.json.Reach;
import io.flinkmerge.strategy.JsonMode;

import org.jspecify.annotations.Nullable;

import java.util.Map;

/** Edits a VARIANT object in its binary form, copying what stays unread. */
final class VariantSplice {

    private static final int MAX_DEPTH = 1_000;
    private static final int MAX_SIZE = 1 << 24;

    private final JsonMode mode;
    private final VariantKeys storedKeys;
    private final VariantKeys patchKeys;
    private final VariantKeyIds keys;

    private VariantSplice(JsonMode mode, Cell stored, Cell patch) {
        this.mode = mode;
        this.storedKeys = new VariantKeys(stored);
        this.patchKeys = new VariantKeys(patch);
        this.keys = new VariantKeyIds(storedKeys, patchKeys);
    }

    /**
     * Merges a patch. Null if either value is no object, or if the result is due to be built anew.
     */
    static @Nullable CellPieces apply(JsonMode mode, Cell stored, Cell patch)
            throws OverflowException {
        if (!VariantValue.of(stored).isObject() || !VariantValue.of(patch).isObject()) {
            return null;
        }
        VariantSplice splice = new VariantSplice(mode, stored, patch);
        return splice.complete(
                splice.merge(
                        VariantValue.of(stored),
                        VariantValue.of(patch),
                        mode == JsonMode.MERGE_PATCH,
                        1));
    }

    /** The VARIANT with nothing but what an update reaches. */
    static Cell excerpt(Cell stored, Reach reach) {
        VariantKeys keys = new VariantKeys(stored);
        CellPieces excerpt = new CellPieces();
        excerpt.addChild(excerpt(VariantValue.of(stored), keys, reach));
        excerpt.addChild(keys.metadata());
        return excerpt.toCell();
    }

    /** Puts an {@link #excerpt} back, as edited. Null if the result is due to be built anew. */
    static @Nullable CellPieces putBack(Cell stored, Cell edited, Reach reach)
            throws OverflowException {
        VariantSplice splice = new VariantSplice(JsonMode.APPEND, stored, edited);
        return splice.complete(
                splice.putBack(VariantValue.of(stored), VariantValue.of(edited), reach, 1));
    }

    private static Cell excerpt(VariantValue value, VariantKeys keys, Reach reach) {
        if (reach.isWhole() || !value.isObject()) {
            return value.span();
        }
        VariantObjectEditor object = new VariantObjectEditor(VariantValue.EMPTY_OBJECT);
        for (Map.Entry<String, Reach> member : reach.members().entrySet()) {
            int slot = keys.find(value, member.getKey());
            if (slot >= 0) {
                object.insert(
                        0, value.keyId(slot), excerpt(value.child(slot), keys, member.getValue()));
            }
        }
        return object.build().toCell();
    }

    private CellPieces putBack(VariantValue stored, VariantValue edited, Reach reach, int level)
            throws OverflowException {
        VariantObjectEditor merged = new VariantObjectEditor(stored);
        for (Map.Entry<String, Reach> member : reach.members().entrySet()) {
            int slot = storedKeys.find(stored, member.getKey());
            int editedSlot = patchKeys.find(edited, member.getKey());
            if (editedSlot < 0) {
                if (slot >= 0) {
                    merged.replace(slot, null);
                }
                continue;
            }
            VariantValue sent = edited.child(editedSlot);
            if (slot < 0) {
                merged.insert(
                        -slot - 1, keys.storedId(edited.keyId(editedSlot)), copy(sent, level));
            } else if (member.getValue().isWhole()
                    || !sent.isObject()
                    || !stored.child(slot).isObject()) {
                merged.replace(slot, copy(sent, level));
            } else {
                merged.replace(
                        slot,
                        putBack(stored.child(slot), sent, member.getValue(), level + 1).toCell());
            }
        }
        return merged.build();
    }

    private @Nullable CellPieces complete(CellPieces value) throws OverflowException {
        Cell metadata = keys.metadata();
        // The names of removed keys stay in the metadata. Each time that it doubles, they go.
        if (Integer.highestOneBit(metadata.length()) > storedKeys.metadata().length()) {
            return null;
        }
        if (value.length() > MAX_SIZE) {
            throw OverflowException.ofVariant();
        }
        CellPieces merged = value.asChild();
        merged.addChild(metadata);
        return merged;
    }

    private CellPieces merge(
            VariantValue stored, VariantValue patch, boolean removesNulls, int level)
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

    /** The sent value, rebuilt with the ids that its keys have in the result. */
    private Cell copy(VariantValue sent, int depth) throws OverflowException {
        return mergeChild(null, sent, false, depth);
    }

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
            return merge(base, sent, removesNulls, depth + 1).toCell();
        }
        CellPieces elements = new CellPieces();
        int[] offsets = new int[sent.count() + 1];
        for (int i = 0; i < sent.count(); i++) {
            Cell element = copy(sent.child(i), depth + 1);
            elements.add(element);
            offsets[i + 1] = offsets[i] + element.length();
        }
        return elements.addFirst(VariantValue.arrayHeader(offsets)).toCell();
    }
}
