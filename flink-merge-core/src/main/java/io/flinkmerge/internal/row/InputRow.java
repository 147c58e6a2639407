package io.flinkmerge.internal.row;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.Cells;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * A row of an updating input, as a stored row remembers it or as an event describes itself. A list
 * of them makes one cell, in which each is three cells: its flags, its count or time, and its
 * columns.
 */
public final class InputRow {

    /** What the row is to its key. */
    public enum Role {
        /** It was inserted and has not been retracted. */
        LIVE,
        /** A {@code -U} retracts it, whose {@code +U} may still come. */
        RETRACTED,
        /** The target held it before the job did. */
        FROM_TARGET,
        /** It came from events that were not remembered, such as those of an older savepoint. */
        FROM_STATE,
        /** Stands for live rows that were too many to keep. */
        FORGOTTEN,
        /** In an event only: the key's {@code -U} rows have stayed alone. */
        SETTLE
    }

    /** State holds a role as its place in this list. */
    private static final List<Role> ROLES =
            List.of(
                    Role.LIVE,
                    Role.RETRACTED,
                    Role.FROM_TARGET,
                    Role.FROM_STATE,
                    Role.FORGOTTEN,
                    Role.SETTLE);

    private static final byte[] NO_COLUMNS = {};
    private static final int ROLE_BITS = 0b111;
    private static final int LISTED = 0b1000;
    private static final int BY_ROW = 0b10000;
    private static final int ADOPTS = 0b100000;

    private final Role role;
    private final int flags;
    private final long count;
    private final byte[] columns;
    private @Nullable Cells cells;

    private InputRow(Role role, int flags, long count, byte[] columns) {
        this.role = role;
        this.flags = flags;
        this.count = count;
        this.columns = columns;
    }

    /**
     * A row without columns.
     *
     * @param listed whether its input names the columns that it supplies, instead of their values
     *     deciding
     * @param byRow whether its input's retractions are matched by the whole row, not by the key
     */
    public static InputRow of(Role role, boolean listed, boolean byRow) {
        return new InputRow(role, (listed ? LISTED : 0) | (byRow ? BY_ROW : 0), 1, NO_COLUMNS);
    }

    /**
     * The list of a stored row that is itself the one live row. Its columns are copied when needed.
     */
    public static Cell marker(Role origin) {
        return requireNonNull(write(List.of(of(origin, false, true))));
    }

    public static List<InputRow> read(@Nullable Cell list) {
        List<InputRow> rows = new ArrayList<>();
        List<@Nullable Cell> parts = list == null ? List.of() : list.children();
        for (int i = 0; i < parts.size(); i += 3) {
            int flags = (int) requireNonNull(parts.get(i)).asLong();
            rows.add(
                    new InputRow(
                            ROLES.get(flags & ROLE_BITS),
                            flags & ~ROLE_BITS,
                            requireNonNull(parts.get(i + 1)).asLong(),
                            requireNonNull(parts.get(i + 2)).toByteArray()));
        }
        return rows;
    }

    /** The cell of a list; null if it is empty. */
    public static @Nullable Cell write(List<InputRow> rows) {
        if (rows.isEmpty()) {
            return null;
        }
        CellWriter out = new CellWriter();
        for (InputRow row : rows) {
            out.writeLong(ROLES.indexOf(row.role) | row.flags);
            out.writeLong(row.count);
            out.write(row.columns);
        }
        return new Cell(out.buffer(), 0, out.size());
    }

    public Role role() {
        return role;
    }

    public boolean isListed() {
        return (flags & LISTED) != 0;
    }

    public boolean isByRow() {
        return (flags & BY_ROW) != 0;
    }

    /**
     * Whether its input's first rows were not remembered, so that a row without a list is one of
     * them.
     */
    public boolean adopts() {
        return (flags & ADOPTS) != 0;
    }

    public InputRow adopting() {
        return new InputRow(role, flags | ADOPTS, count, columns);
    }

    /** How many equal rows this stands for. */
    public long count() {
        return count;
    }

    /** The processing time at which a {@code -U} came, or up to which a settlement reaches. */
    public long time() {
        return count;
    }

    /**
     * A cell for each column of the table, absent unless the row supplies it; or no cells at all.
     */
    public byte[] columns() {
        return columns;
    }

    public boolean hasColumns() {
        return columns.length > 0;
    }

    /** The first cells of a row that has columns. */
    public Cells cells(int columnCount) {
        if (cells == null) {
            cells = new Cells(columnCount).pointTo(columns);
        }
        return cells;
    }

    public InputRow withRole(Role other) {
        return new InputRow(other, flags, count, columns);
    }

    public InputRow withCount(long other) {
        return new InputRow(role, flags, other, columns);
    }

    public InputRow withTime(long time) {
        return withCount(time);
    }

    public InputRow withColumns(byte[] other) {
        return new InputRow(role, flags, count, other);
    }
}
