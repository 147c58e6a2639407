package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.strategy.BadValueException;
import io.flinkmerge.internal.strategy.InvalidJsonException;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.IntUnaryOperator;

/**
 * For a document, a map, a row or an array that merges by key. The history is a {@link Root} and
 * then a {@link PathEntry} for each member.
 */
final class PathHistory implements History {

    private final int cell;
    private final ChangeReader patches;
    private final ChangeReader wholeValues;
    private final Timeline timeline;
    private final ByteWriter value = new ByteWriter();

    /**
     * What is known of the column's value as a whole.
     *
     * @param merged the newest version that sent a container; none if only invalid text came
     * @param invalid the version of invalid text that came after that one, or none. Such text is
     *     the value while there is no container, and a late delete can make that so.
     */
    private record Root(int merged, int invalid, Cell invalidText, Cell entries) {

        static final Root EMPTY =
                new Root(VersionTable.NONE, VersionTable.NONE, Cell.NO_BYTES, Cell.NO_BYTES);

        static Root read(Cell history) {
            ByteReader reader = new ByteReader(history);
            return new Root(
                    reader.readInt(),
                    reader.readInt(),
                    reader.read(reader.readInt()),
                    reader.rest());
        }

        static void write(int merged, int invalid, Cell invalidText, ByteWriter history) {
            Cell text = invalid == VersionTable.NONE ? Cell.NO_BYTES : invalidText;
            history.writeNumber(merged);
            history.writeNumber(invalid);
            history.writeNumber(text.length());
            history.write(text);
        }
    }

    PathHistory(int cell, ChangeReader patches, ChangeReader wholeValues, Timeline timeline) {
        this.cell = cell;
        this.patches = patches;
        this.wholeValues = wholeValues;
        this.timeline = timeline;
    }

    @Override
    public Cell start(Cell whole, ByteWriter history) {
        try {
            return apply(Root.EMPTY, Cell.NO_BYTES, wholeValues.read(whole), history);
        } catch (InvalidJsonException notThisEventsFault) {
            return keepInvalid(Root.EMPTY, Cell.NO_BYTES, whole, history);
        }
    }

    @Override
    public void merge(@Nullable Tracked stored, Cell incoming, RowEditor row, ByteWriter history)
            throws BadValueException {
        Root root = stored == null ? Root.EMPTY : Root.read(stored.history());
        Cell current = stored == null ? Cell.NO_BYTES : stored.value();
        try {
            row.set(cell, apply(root, current, patches.read(incoming), history));
        } catch (InvalidJsonException e) {
            if (patches.keepsInvalidText()) {
                row.set(cell, keepInvalid(root, current, incoming, history));
            }
            throw e;
        }
        patches.checkKeys();
    }

    @Override
    public Remainder removeOlder(Tracked stored, RowEditor row, ByteWriter history) {
        Root root = Root.read(stored.history());
        if (timeline.isNewer(root.merged)) {
            Root.write(root.merged, root.invalid, root.invalidText, history);
            row.set(cell, rewrite(root, stored.value(), List.of(), true, history));
        } else {
            Root.write(VersionTable.NONE, root.invalid, root.invalidText, history);
            row.set(cell, root.invalidText);
        }
        return Remainder.EXACT;
    }

    @Override
    public void renumber(Cell stored, IntUnaryOperator ids, ByteWriter history) {
        Root root = Root.read(stored);
        Root.write(
                ids.applyAsInt(root.merged),
                ids.applyAsInt(root.invalid),
                root.invalidText,
                history);
        PathEntry.renumber(root.entries, ids, history);
    }

    private Cell apply(Root root, Cell current, List<Change> changes, ByteWriter history) {
        int invalid = timeline.isNewer(root.invalid) ? root.invalid : VersionTable.NONE;
        Root.write(timeline.newerOf(root.merged), invalid, root.invalidText, history);
        return rewrite(root, current, changes, false, history);
    }

    private Cell keepInvalid(Root root, Cell current, Cell text, ByteWriter history) {
        boolean superseded = timeline.isNewer(root.merged) || timeline.isNewer(root.invalid);
        Cell newest = superseded ? root.invalidText : text;
        Root.write(root.merged, superseded ? root.invalid : timeline.event(), newest, history);
        history.write(root.entries);
        return root.merged == VersionTable.NONE ? newest : current;
    }

    private Cell rewrite(
            Root root,
            Cell current,
            List<Change> changes,
            boolean removesOlder,
            ByteWriter history) {
        Shape shape = patches.shape();
        Syntax syntax = shape.syntax();
        // The row writes the header of a column's own cell, so only text needs more than members.
        Tracked members =
                root.merged == VersionTable.NONE
                        ? Tracked.EMPTY
                        : new Tracked(
                                syntax.isText() ? syntax.membersOf(current) : current,
                                root.entries);
        int start = syntax.open(value.reset());
        ContainerMerge.Output output = new ContainerMerge.Output(timeline, value, history);
        new ContainerMerge(shape, members, changes, removesOlder, output).run();
        if (syntax.isText()) {
            syntax.close(value, start);
        }
        return value.contents();
    }
}
