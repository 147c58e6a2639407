package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;

import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.zip.CRC32C;

/**
 * Lets an update pass over the elements of a long array without reading them.
 *
 * <p>It has two little-endian numbers of two bytes for each element: the distance to the next
 * element, or 0 if that takes more bytes, and the low bits of the CRC-32C of its key. A short
 * array's index is empty. It is kept in Flink state, so changing it changes the state format.
 */
final class ElementIndex {

    private static final int MIN_ARRAY_BYTES = 4 << 10;
    private static final int ENTRY_BYTES = Integer.BYTES;
    private static final VarHandle ENTRIES =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    /** Where an element is: how many come before it, and where its bytes start. */
    record Place(int number, int position) {}

    private final Cell entries;

    ElementIndex(Cell entries) {
        this.entries = entries;
    }

    /** The stored index of an array's body, or a new one if it lacks one and is long enough. */
    static ElementIndex of(Elements elements, Cell body, @Nullable Cell stored) {
        if (body.length() < MIN_ARRAY_BYTES) {
            return new ElementIndex(Cell.NO_BYTES);
        } else if (stored != null && stored.length() > 0) {
            return new ElementIndex(stored);
        }
        byte[] built = new byte[MIN_ARRAY_BYTES];
        int length = 0;
        for (int position = body.offset(); position < body.end(); length += ENTRY_BYTES) {
            int next = elements.read(body.bytes(), position);
            built = length < built.length ? built : Arrays.copyOf(built, 2 * length);
            ENTRIES.set(built, length, pack(elements.key(), next - position));
            position = next;
        }
        return new ElementIndex(new Cell(built, 0, length));
    }

    static int hashOf(@Nullable Cell key) {
        CRC32C hash = new CRC32C();
        if (key != null) {
            hash.update(key.bytes(), key.offset(), key.length());
        }
        return (char) hash.getValue();
    }

    /** The entry of one element. */
    static Cell entryOf(@Nullable Cell key, int distance) {
        byte[] entry = new byte[ENTRY_BYTES];
        ENTRIES.set(entry, 0, pack(key, distance));
        return Cell.of(entry);
    }

    boolean isEmpty() {
        return entries.length() == 0;
    }

    /** The entries of the elements from one number up to another. */
    Cell entries(int from, int to) {
        return new Cell(
                entries.bytes(), entries.offset() + from * ENTRY_BYTES, (to - from) * ENTRY_BYTES);
    }

    /** The next element that has to be read, since its key may have one of the hashes. */
    Place skipOthers(Place from, BitSet hashes) {
        byte[] bytes = entries.bytes();
        int count = entries.length() / ENTRY_BYTES;
        int position = from.position();
        int number = from.number();
        for (; number < count; number++) {
            int entry = (int) ENTRIES.get(bytes, entries.offset() + number * ENTRY_BYTES);
            if ((char) entry == 0 || hashes.get(entry >>> Character.SIZE)) {
                break;
            }
            position += (char) entry;
        }
        return new Place(number, position);
    }

    private static int pack(@Nullable Cell key, int distance) {
        return (hashOf(key) << Character.SIZE) | (distance > Character.MAX_VALUE ? 0 : distance);
    }
}
