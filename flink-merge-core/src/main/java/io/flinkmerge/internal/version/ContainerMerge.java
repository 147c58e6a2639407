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

    /** Where the members and their entries go, and the event that changes them. */
    record Output(Timeline timeline, ByteWriter value, ByteWriter history) {}

    /** A member that is a container, and is being written by a merge of its own. */
    private record Nested(
            ContainerMerge merge, int memberStart, int entryStart, int replaced, int merged) {}

    private final Output output;
    private final Timeline timeline;
    private final ByteWriter value;
    private final ByteWriter history;
    private final int start;

    private final Shape shape;
    private final Syntax syntax;
    private final Tracked stored;
    private final PendingChanges pending;
    private final boolean removesOlder;

    private final ByteReader entries;
    private final PathEntry entry = new PathEntry();
    private int nextMember;
    private int index;

    /** Stored members and entries before these positions have been copied or dropped. */
    private int membersDone;

    private int entriesDone;

    private @Nullable ContainerMerge parent;
    private @Nullable Nested nested;

    /**
     * Prepares to append the container's new members and entries to the output.
     *
     * @param removesOlder whether the event first removes all that is no newer than itself
     */
    ContainerMerge(
            Shape shape,
            Tracked stored,
            List<Change> changes,
            boolean removesOlder,
            Output output) {
        this.output = output;
        this.timeline = output.timeline;
        this.value = output.value;
        this.history = output.history;
        this.start = value.size();
        this.shape = shape;
        this.syntax = shape.syntax();
        this.stored = stored;
        this.pending = new PendingChanges(changes, shape.keyOrder());
        this.removesOlder = removesOlder;
        this.entries = new ByteReader(stored.history());
        this.nextMember = stored.value().offset();
        this.membersDone = nextMember;
        this.entriesDone = entries.position();
    }

    /** Runs without recursion, since a document may be a thousand levels deep. */
    void run() {
        for (ContainerMerge current = this; current != null; ) {
            current = current.resume();
        }
    }

    /**
     * Works until a nested container needs its turn or this one is done, and returns who is next.
     */
    private @Nullable ContainerMerge resume() {
        if (nested != null) {
            finishNested(nested);
        }
        while (nested == null && entries.hasMore() && (removesOlder || !pending.isEmpty())) {
            visitNextEntry();
        }
        if (nested == null) {
            copyUpTo(stored.value().end() + syntax.separatorLength(), stored.history().end());
        }
        while (nested == null && !pending.isEmpty()) {
            write(pending.takeNext(), VersionTable.NONE);
        }
        return nested == null ? parent : nested.merge;
    }

    private void visitNextEntry() {
        int entryStart = entries.position();
        int memberStart = nextMember;
        entry.read(entries);
        Cell member =
                new Cell(stored.value().bytes(), memberStart, entry.isRemoved() ? 0 : entry.length);
        Cell key = entry.isRemoved() ? entry.contents : shape.keyOf(member, index);
        if (key != null && pending.hasOneBefore(key)) {
            entries.moveTo(entryStart);
            copyUpTo(memberStart, entryStart);
            write(pending.takeNext(), VersionTable.NONE);
            return;
        }
        index++;
        nextMember += entry.isRemoved() ? 0 : entry.length + syntax.separatorLength();
        Change change = key == null ? null : pending.take(key);
        if (change != null || removesOlder) {
            copyUpTo(memberStart, entryStart);
            if (rewrite(key == null ? Cell.NO_BYTES : key, member, change)) {
                membersDone = nextMember;
                entriesDone = entries.position();
            }
        }
    }

    /** Writes what becomes of the stored member, or returns false if it stays as it is. */
    private boolean rewrite(Cell key, Cell member, @Nullable Change change) {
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
                enter(key, member, VersionTable.NONE, entry.merged, List.of(), true);
            }
            return holdsOlder;
        }
        if (timeline.losesTo(entry.replaced)) {
            return false;
        }
        if (entry.isContainer()) {
            changeContainer(key, member, change);
        } else {
            write(change, entry.replaced);
        }
        return true;
    }

    private void changeContainer(Cell key, Cell member, Change change) {
        boolean sameShape = change.hasSyntax(shape.shapeOf(key, valueOf(key, member)).syntax());
        if (sameShape && change.action() == Action.MERGE) {
            enter(
                    key,
                    member,
                    entry.replaced,
                    timeline.newerOf(entry.merged),
                    change.members(),
                    removesOlder);
        } else if (timeline.losesTo(entry.merged)) {
            // Newer events have made it a container again, but only what they wrote stays.
            List<Change> members = sameShape ? change.members() : List.of();
            enter(key, member, timeline.event(), entry.merged, members, true);
        } else {
            write(change, entry.merged);
        }
    }

    /** Starts to rewrite a stored container, whose entry gets the given versions. */
    private void enter(
            Cell key,
            Cell member,
            int replaced,
            int merged,
            List<Change> changes,
            boolean removes) {
        Cell container = valueOf(key, member);
        Shape inner = shape.shapeOf(key, container);
        Tracked members = new Tracked(inner.syntax().membersOf(container), entry.contents);
        int memberStart = startMember();
        value.write(member.bytes(), member.offset(), container.offset());
        inner.syntax().open(value);
        startNested(
                new ContainerMerge(inner, members, changes, removes, output),
                memberStart,
                replaced,
                merged);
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
                Shape inner = requireNonNull(change.shape());
                int memberStart = startMember();
                value.write(change.text());
                inner.syntax().open(value);
                startNested(
                        new ContainerMerge(inner, Tracked.EMPTY, change.members(), false, output),
                        memberStart,
                        change.action() == Action.REPLACE ? timeline.event() : previous,
                        timeline.event());
            }
        }
    }

    private void startNested(ContainerMerge merge, int memberStart, int replaced, int merged) {
        merge.parent = this;
        nested = new Nested(merge, memberStart, history.size(), replaced, merged);
    }

    private void finishNested(Nested done) {
        done.merge.syntax.close(value, done.merge.start);
        PathEntry.writeContainer(
                value.size() - done.memberStart,
                done.replaced,
                done.merged,
                done.entryStart,
                history);
        nested = null;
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
