package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;

import org.roaringbitmap.ArrayContainer;
import org.roaringbitmap.CharIterator;
import org.roaringbitmap.Container;
import org.roaringbitmap.RunContainer;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Puts a bucket together from containers, as {@link RoaringReader} describes them. */
final class RoaringWriter {

    /** Puts the offsets of some containers, once the length of the header is known. */
    private interface Offsets {
        void put(ByteBuffer table, int headerLength);
    }

    private final BitSet runs = new BitSet();
    private final CellPieces descriptors = new CellPieces();
    private final List<Offsets> offsets = new ArrayList<>();
    private final CellPieces containers = new CellPieces();
    private int size;

    /**
     * Adds stored containers, from one up to another, without decoding them. The reader must stay
     * at their bucket until this one is written.
     */
    void keep(RoaringReader stored, int from, int to) {
        if (from == to) {
            return;
        }
        int moved = size - from;
        int shift = containers.length() - stored.start(from);
        for (int i = from; i < to && stored.hasRuns(); i++) {
            runs.set(i + moved, stored.isRuns(i));
        }
        descriptors.add(stored.descriptors(from, to));
        offsets.add(
                (table, headerLength) ->
                        stored.putStarts(
                                from,
                                to,
                                shift + headerLength,
                                table.array(),
                                table.arrayOffset() + (from + moved) * Integer.BYTES));
        containers.add(stored.bytes(from, to));
        size += to - from;
    }

    void add(int key, Container ids) {
        if (!ids.isEmpty()) {
            Container smallest = smallestFormOf(ids);
            ByteBuffer bytes = allocate(smallest.getArraySizeInBytes());
            smallest.writeArray(bytes);
            int number = size++;
            int start = containers.length();
            runs.set(number, smallest instanceof RunContainer);
            descriptors.add(intCell(key | ((smallest.getCardinality() - 1) << Character.SIZE)));
            offsets.add(
                    (table, headerLength) ->
                            table.putInt(number * Integer.BYTES, start + headerLength));
            containers.add(Cell.of(bytes.clear()));
        }
    }

    /** Near a tie the library keeps the form that it is given, but equal sets need equal bytes. */
    private static Container smallestFormOf(Container ids) {
        Container form = ids.runOptimize();
        int count = form.getCardinality();
        if (!(form instanceof RunContainer)
                || form.getArraySizeInBytes() < count * Character.BYTES) {
            return form;
        }
        char[] values = new char[count];
        CharIterator each = form.getCharIterator();
        for (int i = 0; i < count; i++) {
            values[i] = each.next();
        }
        return new ArrayContainer(values);
    }

    boolean isEmpty() {
        return size == 0;
    }

    void writeTo(CellPieces out) {
        int start = out.length();
        if (runs.isEmpty()) {
            out.add(intCell(RoaringReader.COOKIE));
            out.add(intCell(size));
        } else {
            out.add(intCell(RoaringReader.COOKIE_WITH_RUNS | ((size - 1) << Character.SIZE)));
            out.add(Cell.of(Arrays.copyOf(runs.toByteArray(), (size + Byte.SIZE - 1) / Byte.SIZE)));
        }
        out.addAll(descriptors);
        if (runs.isEmpty() || size >= RoaringReader.MIN_CONTAINERS_FOR_OFFSETS) {
            ByteBuffer table = allocate(size * Integer.BYTES);
            out.add(Cell.of(table));
            int headerLength = out.length() - start;
            offsets.forEach(some -> some.put(table, headerLength));
        }
        out.addAll(containers);
    }

    static Cell intCell(int value) {
        return Cell.of(allocate(Integer.BYTES).putInt(0, value));
    }

    static ByteBuffer allocate(int bytes) {
        return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }
}
