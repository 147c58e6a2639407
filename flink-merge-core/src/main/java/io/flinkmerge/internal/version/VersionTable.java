package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellWriter;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static java.util.Objects.requireNonNull;

/**
 * The versions that one row refers to, for one set of comparison columns.
 *
 * <p>Its cell is the numbers that {@link #writeTo} lists and then the versions, each after a number
 * that gives its length and its origin. An event only ever appends, so it rewrites no ids but its
 * own. Now and then a compaction drops the versions that are no longer used.
 */
public final class VersionTable {

    /** The id for what no event has reached. */
    static final int NONE = 0;

    /** The id for every version that is older than any event that may still come. */
    static final int FORGOTTEN = 1;

    private static final int FIRST_ID = 2;
    private static final int ORIGIN_BITS = 2;

    /** The bytes of unused versions that any row may hold. */
    private static final int MIN_SLACK = 16;

    /** What had the version. */
    public enum Origin {
        EVENT,
        DELETE,
        /** A row of the target or of a savepoint, whose events are not known. */
        SNAPSHOT
    }

    /** State holds the places in this list. */
    private static final List<Origin> ORIGINS =
            List.of(Origin.EVENT, Origin.DELETE, Origin.SNAPSHOT);

    private final ByteWriter versions = new ByteWriter();
    private final ByteWriter scratch = new ByteWriter();
    private int count;
    private int compactAt;
    private int loadedCount;
    private int newest;
    private int newestStart;
    private int deleted;
    private long horizon;

    /** Where the first {@code indexed} versions start. Events in order never need it. */
    private int[] starts = new int[16];

    private int indexed;

    /** Holds the old versions during a compaction. */
    private @Nullable VersionTable spare;

    void load(@Nullable Cell cell) {
        versions.reset();
        indexed = 0;
        if (cell == null) {
            count = 0;
            loadedCount = 0;
            compactAt = MIN_SLACK;
            newest = NONE;
            deleted = NONE;
            horizon = VersionColumns.NO_TIME;
            return;
        }
        ByteReader reader = new ByteReader(cell);
        count = reader.readInt();
        loadedCount = count;
        compactAt = reader.readInt();
        newest = reader.readInt();
        newestStart = reader.readInt();
        deleted = reader.readInt();
        horizon = reader.readLong() ^ VersionColumns.NO_TIME;
        versions.write(reader.rest());
    }

    void writeTo(CellWriter out) {
        scratch.reset().writeNumber(count);
        scratch.writeNumber(compactAt);
        scratch.writeNumber(newest);
        scratch.writeNumber(newestStart);
        scratch.writeNumber(deleted);
        scratch.writeNumber(horizon ^ VersionColumns.NO_TIME);
        out.writeJoined(scratch.contents(), versions.contents());
    }

    /** Whether the id has a version, as {@link #NONE} and {@link #FORGOTTEN} have not. */
    static boolean isKnown(int id) {
        return id >= FIRST_ID;
    }

    int[] ids() {
        return IntStream.range(FIRST_ID, FIRST_ID + count).toArray();
    }

    Cell version(int id) {
        ByteReader reader = readerAt(id);
        return reader.read(reader.readInt() >>> ORIGIN_BITS);
    }

    Origin origin(int id) {
        return ORIGINS.get(readerAt(id).readInt() & ((1 << ORIGIN_BITS) - 1));
    }

    /** The id of the greatest version. */
    int newest() {
        return newest;
    }

    /** The id of the newest delete of the whole row. */
    int deleted() {
        return deleted;
    }

    void setDeleted(int id) {
        deleted = id;
    }

    /** The time before which events cannot be placed, because versions have been forgotten. */
    long horizon() {
        return horizon;
    }

    void raiseHorizon(long time) {
        horizon = Math.max(horizon, time);
    }

    /** The id of a version that is newer than any other. */
    int addNewest(Cell version, Origin origin) {
        newestStart = versions.size();
        newest = add(version, origin);
        return newest;
    }

    /** The id of any other version, which is added unless the table has it. */
    int idOf(Cell version, Origin origin) {
        for (int id = FIRST_ID + count - 1; id >= FIRST_ID; id--) {
            if (Cell.same(version(id), version) && origin(id) == origin) {
                return id;
            }
        }
        return add(version, origin);
    }

    /** False unless the table has grown, since an event that changes nothing must not seem to. */
    boolean needsCompaction() {
        return count > loadedCount && versions.size() > compactAt;
    }

    /**
     * Empties the table, and returns what puts a version back and gives its new id. Every id that
     * the row holds must pass through that before {@link #endCompaction}.
     */
    IntUnaryOperator beginCompaction(VersionColumns columns) {
        VersionTable old = spare == null ? new VersionTable() : spare;
        spare = old;
        old.count = count;
        old.indexed = 0;
        old.versions.reset().write(versions.contents());
        int[] newIds = new int[FIRST_ID + count];
        newIds[FORGOTTEN] = FORGOTTEN;
        versions.reset();
        count = 0;
        indexed = 0;
        newestStart = 0;
        for (int id : new int[] {newest, deleted}) {
            if (isKnown(id) && newIds[id] == NONE) {
                newIds[id] = add(old.version(id), old.origin(id));
            }
        }
        newest = newIds[newest];
        deleted = newIds[deleted];
        return id -> {
            if (isKnown(id) && newIds[id] == NONE) {
                Cell version = old.version(id);
                boolean forgotten =
                        horizon != VersionColumns.NO_TIME && columns.timeOf(version) < horizon;
                newIds[id] = forgotten ? FORGOTTEN : add(version, old.origin(id));
            }
            return newIds[id];
        };
    }

    /** Sets how many bytes may be added before the next compaction. */
    void endCompaction(int slack) {
        compactAt = versions.size() + Math.max(MIN_SLACK, slack);
    }

    /**
     * A table's cell for comparison columns that have changed.
     *
     * @param conversion makes a new version of an old one, both being the cell of a ROW
     */
    public static Cell convert(Cell cell, UnaryOperator<Cell> conversion) {
        VersionTable old = new VersionTable();
        old.load(cell);
        VersionTable converted = new VersionTable();
        converted.newest = old.newest;
        converted.deleted = old.deleted;
        converted.horizon = old.horizon;
        for (int id = FIRST_ID; id < FIRST_ID + old.count; id++) {
            if (id == old.newest) {
                converted.newestStart = converted.versions.size();
            }
            converted.add(conversion.apply(old.version(id)), old.origin(id));
        }
        CellWriter out = new CellWriter();
        converted.writeTo(out);
        return requireNonNull(out.firstCell());
    }

    private int add(Cell version, Origin origin) {
        versions.writeNumber((long) version.length() << ORIGIN_BITS | ORIGINS.indexOf(origin));
        versions.write(version);
        return FIRST_ID + count++;
    }

    private ByteReader readerAt(int id) {
        if (id != newest && id - FIRST_ID >= indexed) {
            index();
        }
        ByteReader reader = new ByteReader(versions.contents());
        reader.skip(id == newest ? newestStart : starts[id - FIRST_ID]);
        return reader;
    }

    private void index() {
        if (starts.length < count) {
            starts = new int[2 * count];
        }
        ByteReader reader = new ByteReader(versions.contents());
        for (indexed = 0; indexed < count; indexed++) {
            starts[indexed] = reader.position();
            reader.skip(reader.readInt() >>> ORIGIN_BITS);
        }
    }
}
