package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * A row's cell of stamps, decoded. {@link RowVersions} reads and writes it in place for each event.
 *
 * @param endsInDelete whether the row's newest event is a delete
 * @param ids for each column of the schema, the id of the newest version that reached it
 */
public record Stamps(boolean endsInDelete, List<Integer> ids) {

    /** A row without the cell has no ids. */
    static Stamps of(@Nullable Cell cell) {
        ByteReader reader = new ByteReader(cell == null ? Cell.NO_BYTES : cell);
        boolean endsInDelete = reader.hasMore() && reader.readInt() != 0;
        List<Integer> ids = new ArrayList<>();
        while (reader.hasMore()) {
            ids.add(reader.readInt());
        }
        return new Stamps(endsInDelete, ids);
    }

    /**
     * The cell for columns that have changed.
     *
     * @param sources for each new column, the position of the old one whose stamp it keeps, or -1
     */
    public static Cell convert(Cell cell, int[] sources) {
        Stamps old = of(cell);
        ByteWriter converted = new ByteWriter();
        converted.writeNumber(old.endsInDelete ? 1 : 0);
        for (int source : sources) {
            converted.writeNumber(old.idOf(source));
        }
        return converted.contents();
    }

    private int idOf(int column) {
        return column >= 0 && column < ids.size() ? ids.get(column) : VersionTable.NONE;
    }
}
