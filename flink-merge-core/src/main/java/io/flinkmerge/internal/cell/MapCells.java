package io.flinkmerge.internal.cell;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The cell of a map: keys and values in turn, sorted by key so that equal maps have equal bytes.
 */
public final class MapCells {

    private static final Comparator<@Nullable Cell> KEY_ORDER =
            Comparator.nullsFirst(Cell.BYTE_ORDER);

    private MapCells() {}

    /** The entries, of which the last wins if a key repeats; none for NULL. */
    public static SortedMap<@Nullable Cell, @Nullable Cell> read(@Nullable Cell map) {
        SortedMap<@Nullable Cell, @Nullable Cell> entries = new TreeMap<>(KEY_ORDER);
        List<@Nullable Cell> children = map == null ? List.of() : map.children();
        for (int i = 0; i < children.size(); i += 2) {
            entries.put(children.get(i), children.get(i + 1));
        }
        return entries;
    }

    public static void write(SortedMap<@Nullable Cell, @Nullable Cell> entries, CellWriter out) {
        int mark = out.beginNested();
        entries.forEach(
                (key, value) -> {
                    out.write(key);
                    out.write(value);
                });
        out.endNested(mark);
    }

    /** The position of the first entry in a span of a map whose key is not below the given one. */
    public static int seek(byte[] map, int from, int end, @Nullable Cell key) {
        return SortedCells.seek(map, from, end, 2, entry -> compareKey(map, entry, key));
    }

    /** Compares the key of the entry at a position with the given one. */
    public static int compareKey(byte[] map, int entry, @Nullable Cell key) {
        if (key == null || !Cell.isValue(map, entry)) {
            return Boolean.compare(Cell.isValue(map, entry), key != null);
        }
        return Arrays.compareUnsigned(
                map,
                Cell.valueStart(map, entry),
                Cell.skip(map, entry),
                key.bytes(),
                key.offset(),
                key.end());
    }
}
