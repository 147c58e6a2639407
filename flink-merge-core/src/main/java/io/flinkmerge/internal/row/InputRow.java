package io.flinkmerge.internal.row;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.Cells;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * A row of an updating input, as a key remembers it or as an event describes itself. A list of them
 * makes one cell, in which each is three cells: its flags, its number and its columns.
 */
@SuppressWarnings("EnumOrdinal") // The places are the stored format.
public final class InputRow {

    /** What the entry is to its key. State holds the constants' places. */
    public enum Role {
        /** A row that was inserted and has not been retracted. */
        LIVE,

        /** An open retraction, whose other half may still come. Its number is when it came. */
        RETRACTED,

        /** What the key held before its first live row. */
        START,

        /** As {@link #START}, in format 2, for events that it had not remembered. */
        UNREMEMBERED,

        /** As {@link #START}, in format 2, for live rows that it found too many. */
        FORGOTTEN,

        /** In an event only: the key's retractions up to a time have stayed alone. */
        SETTLE,

        /** The key's live rows are in pages. Its number is the next one to give out. */
        PAGED,

        /** How many of the rows in pages have these columns. */
        FEED
    }

    /** What is known of the row. State holds the constants' places. */
    public enum Flag {
        /** Its input names the columns that it supplies. */
        LISTED,

        /** Its input's retractions are matched by the whole row, and not by the key. */
        BY_ROW,

        /** Format 2 alone has set this. */
        UNUSED,

        /** Its input is a union, so a NULL may stand for a column of another branch. */
        PADDED,

        /** It came as a {@code -D}, and not as a {@code -U}. */
        DELETED,

        /** It adds nothing to the key's row, and is kept so that its retraction finds it. */
        REJECTED,

        /** A supplied column names what it brings, so its next version does not replace it. */
        PATCH,
        /** It makes a settlement the alarm of an expiry. */
        EXPIRY,
        /**
         * On a start, it says instead that live rows made the key's row, and no plain event has
         * reached it.
         */
        MADE_BY_LIVE_ROWS,

        /** On an entry for a page, it says that no one row can stand for the page's. */
        OPAQUE;

        private long bit() {
            return (ROLE_BITS + 1) << ordinal();
        }
    }

    private static final Role[] ROLES = Role.values();
    private static final byte[] NO_COLUMNS = {};
    private static final long ROLE_BITS = 0b111;
    private static final int PAGE_SHIFT = 16;

    private final long flags;
    private final long number;
    private final byte[] columns;
    private @Nullable Cells cells;

    private InputRow(long flags, long number, byte[] columns) {
        this.flags = flags;
        this.number = number;
        this.columns = columns;
    }

    public static InputRow of(Role role) {
        return new InputRow(role.ordinal(), 1, NO_COLUMNS);
    }

    public static List<InputRow> read(@Nullable Cell list) {
        List<InputRow> rows = new ArrayList<>();
        for (int at = list == null ? 0 : list.offset(); list != null && at < list.end(); ) {
            Cell flags = requireNonNull(Cell.atOrNull(list.bytes(), at));
            Cell number = requireNonNull(Cell.atOrNull(list.bytes(), flags.end()));
            Cell columns = requireNonNull(Cell.atOrNull(list.bytes(), number.end()));
            rows.add(new InputRow(flags.asLong(), number.asLong(), columns.toByteArray()));
            at = columns.end();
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
            out.writeLong(row.flags);
            out.writeLong(row.number);
            out.write(row.columns);
        }
        return new Cell(out.buffer(), 0, out.size());
    }

    public Role role() {
        return ROLES[(int) (flags & ROLE_BITS)];
    }

    public boolean is(Flag flag) {
        return (flags & flag.bit()) != 0;
    }

    /** A count, a time or a place in the order of arrival, as its role and its list say. */
    public long number() {
        return number;
    }

    /** The page of rows that this entry sums up; 0 for a row. */
    public long page() {
        return flags >>> PAGE_SHIFT;
    }

    /** A cell for each column of the table, absent unless it is the row's; or no cells at all. */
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

    public InputRow withRole(Role role) {
        return copy((flags & ~ROLE_BITS) | role.ordinal(), number);
    }

    public InputRow with(Flag flag, boolean set) {
        return copy(set ? flags | flag.bit() : flags & ~flag.bit(), number);
    }

    public InputRow withNumber(long other) {
        return copy(flags, other);
    }

    public InputRow withPage(long page) {
        return copy((flags & ((1L << PAGE_SHIFT) - 1)) | (page << PAGE_SHIFT), number);
    }

    public InputRow withColumns(byte[] other) {
        return new InputRow(flags, number, other);
    }

    private InputRow copy(long otherFlags, long otherNumber) {
        InputRow copy = new InputRow(otherFlags, otherNumber, columns);
        copy.cells = cells;
        return copy;
    }
}
