package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;

import java.util.function.IntUnaryOperator;

/**
 * The history of one path. A container's history is an entry for each member, in the members'
 * order, with those of removed members among them. Since an entry gives its member's length, a
 * merge steps over members without reading them, and the history holds no key that the value does.
 *
 * <p>An entry starts with a number that gives its kind and a length, and then {@link #replaced}. A
 * removed member's entry goes on with the key; a container's with {@link #merged}, the length of
 * the entries of its members, and those. One instance reads entry after entry.
 */
final class PathEntry {

    private static final int VALUE = 0;
    private static final int REMOVED = 1;
    private static final int CONTAINER = 2;
    private static final int KIND_BITS = 2;

    private int kind;

    /** The length of the member, or of the key if the member is removed. */
    int length;

    /** The newest version that replaced all that was at this path. Nothing older can write here. */
    int replaced;

    /** The newest version that wrote a container here; none if the member is no container. */
    int merged;

    /** The key of a removed member, or the entries of a container's members. */
    Cell contents = Cell.NO_BYTES;

    void read(ByteReader history) {
        int head = history.readInt();
        kind = head & ((1 << KIND_BITS) - 1);
        length = head >>> KIND_BITS;
        replaced = history.readInt();
        merged = kind == CONTAINER ? history.readInt() : VersionTable.NONE;
        if (kind != VALUE) {
            contents = history.read(kind == REMOVED ? length : history.readInt());
        }
    }

    boolean isRemoved() {
        return kind == REMOVED;
    }

    boolean isContainer() {
        return kind == CONTAINER;
    }

    /** The newest version at this path or below it. */
    int newest() {
        return isContainer() ? merged : replaced;
    }

    static void writeValue(int length, int version, ByteWriter history) {
        writeHead(VALUE, length, version, history);
    }

    static void writeRemoved(Cell key, int version, ByteWriter history) {
        writeHead(REMOVED, key.length(), version, history);
        history.write(key);
    }

    /**
     * Completes the entry of a container, whose members' entries were written from {@code start}.
     */
    static void writeContainer(
            int length, int replaced, int merged, int start, ByteWriter history) {
        int end = history.size();
        writeHead(CONTAINER, length, replaced, history);
        history.writeNumber(merged);
        history.writeNumber(end - start);
        history.moveBack(end, start);
    }

    /** Copies entries with new ids, and drops removed members whose version is forgotten. */
    static void renumber(Cell entries, IntUnaryOperator ids, ByteWriter history) {
        PathEntry entry = new PathEntry();
        for (ByteReader reader = new ByteReader(entries); reader.hasMore(); ) {
            entry.read(reader);
            int replaced = ids.applyAsInt(entry.replaced);
            if (entry.isContainer()) {
                int start = history.size();
                renumber(entry.contents, ids, history);
                writeContainer(
                        entry.length, replaced, ids.applyAsInt(entry.merged), start, history);
            } else if (!entry.isRemoved()) {
                writeValue(entry.length, replaced, history);
            } else if (replaced != VersionTable.FORGOTTEN) {
                writeRemoved(entry.contents, replaced, history);
            }
        }
    }

    private static void writeHead(int kind, int length, int replaced, ByteWriter history) {
        history.writeNumber((long) length << KIND_BITS | kind);
        history.writeNumber(replaced);
    }
}
