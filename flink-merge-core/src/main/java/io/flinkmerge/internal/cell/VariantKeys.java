package io.flinkmerge.internal.cell;

import java.util.Arrays;
import java.util.List;

import static io.flinkmerge.internal.cell.VariantValue.putUnsigned;
import static io.flinkmerge.internal.cell.VariantValue.unsigned;

/** A VARIANT's metadata: the names of its keys, to which its objects refer by position. */
public final class VariantKeys {

    private static final int VERSION = 1;

    private final Cell metadata;
    private final int width;
    private final int count;

    /** The keys of a VARIANT's cell. */
    public VariantKeys(Cell variant) {
        metadata = Cell.at(variant.bytes(), Cell.skip(variant.bytes(), variant.offset()));
        width = (Byte.toUnsignedInt(metadata.bytes()[metadata.offset()]) >> 6) + 1;
        count = unsigned(metadata.bytes(), metadata.offset() + 1, width);
    }

    public int count() {
        return count;
    }

    public Cell metadata() {
        return metadata;
    }

    public Cell name(int id) {
        return new Cell(metadata.bytes(), namesStart() + offset(id), offset(id + 1) - offset(id));
    }

    /** The place of a key in an object, as {@link Arrays#binarySearch} gives it. */
    public int find(VariantValue object, String name) {
        int low = 0;
        int high = object.count() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            // Flink sorts keys as Java strings.
            int order = name(object.keyId(middle)).asText().compareTo(name);
            if (order == 0) {
                return middle;
            } else if (order < 0) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return -low - 1;
    }

    /** Metadata in which more names follow these. */
    public Cell with(List<Cell> added) {
        if (added.isEmpty()) {
            return metadata;
        }
        int total = count + added.size();
        int[] offsets = new int[total + 1];
        for (int id = 1; id <= total; id++) {
            offsets[id] =
                    id <= count ? offset(id) : offsets[id - 1] + added.get(id - count - 1).length();
        }
        int newWidth = VariantValue.widthOf(Math.max(total, offsets[total]));
        byte[] header = new byte[1 + (total + 2) * newWidth];
        header[0] = (byte) (VERSION | ((newWidth - 1) << 6));
        putUnsigned(header, putUnsigned(header, 1, newWidth, total), newWidth, offsets);

        CellPieces longer = new CellPieces();
        longer.add(Cell.of(header));
        longer.add(new Cell(metadata.bytes(), namesStart(), offset(count)));
        added.forEach(longer::add);
        return longer.toCell();
    }

    private int offset(int id) {
        return unsigned(metadata.bytes(), metadata.offset() + 1 + (id + 1) * width, width);
    }

    private int namesStart() {
        return metadata.offset() + 1 + (count + 2) * width;
    }
}
