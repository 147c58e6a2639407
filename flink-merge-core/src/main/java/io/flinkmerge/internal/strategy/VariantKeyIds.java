package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellLookup;
import io.flinkmerge.internal.cell.VariantKeys;
import io.flinkmerge.internal.cell.VariantValue;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/** Gives a patch's keys their ids in a stored VARIANT, adding those that it lacks. */
final class VariantKeyIds {

    private static final class Key {
        int id = -1;
    }

    private final VariantKeys stored;
    private final VariantKeys patch;
    private final List<Cell> added = new ArrayList<>();
    private @Nullable CellLookup<Key> keys;

    VariantKeyIds(VariantKeys stored, VariantKeys patch) {
        this.stored = stored;
        this.patch = patch;
    }

    /** The place of a patch's key in a stored object, as {@link VariantKeys#find} gives it. */
    int find(VariantValue object, int patchId) {
        return stored.find(object, patch.name(patchId).asText());
    }

    int storedId(int patchId) {
        if (keys == null) {
            keys = matchAll();
        }
        Cell name = patch.name(patchId);
        Key key = keys.computeIfAbsent(name, unseen -> new Key());
        if (key.id < 0) {
            key.id = stored.count() + added.size();
            added.add(name);
        }
        return key.id;
    }

    /** The stored metadata, with the keys that were added. */
    Cell metadata() {
        return stored.with(added);
    }

    /** Names are not sorted, so one scan looks for all that the patch has. */
    private CellLookup<Key> matchAll() {
        CellLookup<Key> wanted = new CellLookup<>(patch.count());
        for (int id = 0; id < patch.count(); id++) {
            wanted.computeIfAbsent(patch.name(id), unseen -> new Key());
        }
        for (int id = 0; id < stored.count(); id++) {
            Cell name = stored.name(id);
            Key key = wanted.get(name.bytes(), name.offset(), name.length());
            if (key != null) {
                key.id = id;
            }
        }
        return wanted;
    }
}
