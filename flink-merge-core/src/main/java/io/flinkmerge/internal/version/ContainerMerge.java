package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.version.Change.Action;
import io.flinkmerge.internal.version.History.Tracked;

import org.jspecify.annotations.Nullable;

import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * One pass over the members of one container and their history, which writes both anew.
 *
 * <p>It enters only the containers that the event changes, stops once the event has nothing more
 * for this one, and copies all that lies between two edits in one piece.
 */
final class ContainerMerge {

    private final Shape shape;
    private final Syntax syntax;
    private final Tracked stored;
    private final Timeline timeline;
    private final ByteWriter value;
    private final ByteWriter history;
    private final int start;
    private final PathEntry entry = new PathEntry();

    /** Stored members and entries before these positions have been copied or dropped. */
    private int membersDone;

    private int entriesDone;

    /** Prepares to append members to {@code value}, and their entries to {@code history}. */
    ContainerMerge(
            Shape shape, Tracked stored, Timeline timeline, ByteWriter value, ByteWriter history) {
        this.shape = shape;
        this.syntax = shape.syntax();
        this.stored = stored;
        this.timeline = timeline;
        this.value = value;
        this.history = history;
        this.start = value.size();
        this.membersDone = stored.value().offset();
        this.entriesDone = stored.history().offset();
    }

    /**
     * Applies the event's changes.
     *
     * @param removesOlder whether the event first removes all that is no newer than itself
     */
    void run(List<Change> changes, boolean removesOlder) {
        PendingChanges pending = new PendingChanges(changes, shape.keyOrder());
        Cell members = stored.value();
        ByteReader entries = new ByteReader(stored.history());
        int next = members.offset();
        for (int index = 0; entries.hasMore() && (removesOlder || !pending.isEmpty()); index++) {
            int entryStart = entries.position();
            int memberStart = next;
            entry.read(entries);
            Cell member = new Cell(members.bytes(), next, entry.isRemoved() ? 0 : entry.length);
            Cell key = entry.isRemoved() ? entry.contents : shape.keyOf(member, index);
            next += entry.isRemoved() ? 0 : entry.length + syntax.separatorLength();

            while (pending.hasOneBefore(key)) {
                copyUpTo(memberStart, entryStart);
                write(pending.takeNext(), VersionTable.NONE);
            }
            Change change = pending.take(key);
            if (change != null || removesOlder) {
                copyUpTo(memberStart, entryStart);
                if (rewrite(key, member, change, removesOlder)) {
                    membersDone = next;
                    entriesDone = entries.position();
                }
            }
        }
        copyUpTo(
                members.offset() + members.length() + syntax.separatorLength(),
                stored.history().offset() + stored.history().length());
        while (!pending.isEmpty()) {
            write(pending.takeNext(), VersionTable.NONE);
        }
    }

    /** Writes what becomes of the stored member, or returns false if it stays as it is. */
    private boolean rewrite(Cell key, Cell member, @Nullable Change change, boolean removesOlder) {
        if (removesOlder && !timeline.isNewer(entry.newest())) {
            // What replaced the container keeps older events away from here.
            if (change != null) {
                write(change, VersionTable.NONE);
            } else if (shape.isPositional()) {
                write(Change.keep(key), VersionTable.NONE);
            }
            return true;
        }
        if (change == null || change.action() == Action.KEEP) {
            boolean holdsOlder =
                    removesOlder && entry.isContainer() && !timeline.isNewer(entry.replaced);
            if (holdsOlder) {
                rewriteContainer(key, member, VersionTable.NONE, entry.merged, List.of(), true);
            }
            return holdsOlder;
        }
        if (timeline.losesTo(entry.replaced)) {
            return false;
        }
        if (entry.isContainer()) {
            changeContainer(key, member, change, removesOlder);
        } else {
            write(change, entry.replaced);
        }
        return true;
    }

    private void changeContainer(Cell key, Cell member, Change change, boolean removesOlder) {
        boolean sameShape = change.hasSyntax(shape.shapeOf(key, valueOf(key, member)).syntax());
        if (sameShape && change.action() == Action.MERGE) {
            int merged = timeline.newerOf(entry.merged);
            rewriteContainer(key, member, entry.replaced, merged, change.members(), removesOlder);
        } else if (timeline.losesTo(entry.merged)) {
            // Newer events have made it a container again, but only what they wrote stays.
            List<Change> members = sameShape ? change.members() : List.of();
            rewriteContainer(key, member, timeline.event(), entry.merged, members, true);
        } else {
            write(change, entry.merged);
        }
    }

    private void rewriteContainer(
            Cell key,
            Cell member,
            int replaced,
            int merged,
            List<Change> changes,
            boolean removesOlder) {
        Cell container = valueOf(key, member);
        Shape inner = shape.shapeOf(key, container);
        Tracked members = new Tracked(inner.syntax().membersOf(container), entry.contents);
        int entryStart = history.size();
        int memberStart = startMember();
        value.write(member.bytes(), member.offset(), container.offset());
        writeContainer(inner, members, changes, removesOlder);
        PathEntry.writeContainer(value.size() - memberStart, replaced, merged, entryStart, history);
    }

    /**
     * Writes a member that owes nothing to a stored one.
     *
     * @param previous the version of what it replaces
     */
    private void write(Change change, int previous) {
        switch (change.action()) {
            case REMOVE -> PathEntry.writeRemoved(change.key(), timeline.event(), history);
            case SET -> {
                startMember();
                value.write(change.text());
                PathEntry.writeValue(change.text().length(), timeline.event(), history);
            }
            case KEEP -> {
                int memberStart = startMember();
                value.writeCell(null);
                PathEntry.writeValue(value.size() - memberStart, VersionTable.NONE, history);
            }
            case MERGE, REPLACE -> {
                int entryStart = history.size();
                int memberStart = startMember();
                value.write(change.text());
                writeContainer(
                        requireNonNull(change.shape()), Tracked.EMPTY, change.members(), false);
                int replaced = change.action() == Action.REPLACE ? timeline.event() : previous;
                PathEntry.writeContainer(
                        value.size() - memberStart,
                        replaced,
                        timeline.event(),
                        entryStart,
                        history);
            }
        }
    }

    private void writeContainer(
            Shape inner, Tracked members, List<Change> changes, boolean removesOlder) {
        int membersStart = inner.syntax().open(value);
        new ContainerMerge(inner, members, timeline, value, history).run(changes, removesOlder);
        inner.syntax().close(value, membersStart);
    }

    private Cell valueOf(Cell key, Cell member) {
        int offset = shape.valueOffset(key);
        return new Cell(member.bytes(), member.offset() + offset, member.length() - offset);
    }

    private int startMember() {
        syntax.separate(value, start);
        return value.size();
    }

    /** Copies what is stored before the given member and entry. */
    private void copyUpTo(int memberStart, int entryStart) {
        int membersEnd = memberStart - syntax.separatorLength();
        if (membersEnd > membersDone) {
            startMember();
            value.write(stored.value().bytes(), membersDone, membersEnd);
        }
        history.write(stored.history().bytes(), entriesDone, entryStart);
        membersDone = memberStart;
        entriesDone = entryStart;
    }
}
