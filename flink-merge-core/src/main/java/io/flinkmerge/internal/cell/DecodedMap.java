package io.flinkmerge.internal.cell;

import org.jspecify.annotations.Nullable;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * The entries of a map cell. Their keys are distinct already, so nothing hashes them: colliding
 * keys would make that quadratic, and RAW ones cannot be hashed. A lookup scans, as in Flink's
 * binary maps.
 */
final class DecodedMap extends AbstractMap<@Nullable Object, @Nullable Object> {

    private final List<Entry<@Nullable Object, @Nullable Object>> entries = new ArrayList<>();

    DecodedMap(Cell map, CellCodec keys, CellCodec values) {
        List<@Nullable Cell> children = map.children();
        for (int i = 0; i < children.size(); i += 2) {
            entries.add(
                    new AbstractMap.SimpleImmutableEntry<>(
                            keys.readOrNull(children.get(i)),
                            values.readOrNull(children.get(i + 1))));
        }
    }

    @Override
    public Set<Entry<@Nullable Object, @Nullable Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<@Nullable Object, @Nullable Object>> iterator() {
                return entries.iterator();
            }

            @Override
            public int size() {
                return entries.size();
            }
        };
    }
}
