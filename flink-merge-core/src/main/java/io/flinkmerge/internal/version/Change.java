package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a patch does to one member of a container.
 *
 * @param text the whole member if it is set; for a container, the bytes before its value
 * @param shape that of the member's value, if it is a container
 * @param members what the patch does inside that container
 */
record Change(Action action, Cell key, Cell text, @Nullable Shape shape, List<Change> members) {

    /** What becomes of the member. */
    enum Action {
        SET,
        REMOVE,
        /** Merges into a container of the same shape, and replaces anything else. */
        MERGE,
        /** Replaces even a container of the same shape. */
        REPLACE,
        /** Leaves it as it is: a NULL field of a row. */
        KEEP
    }

    static Change set(Cell key, Cell member) {
        return new Change(Action.SET, key, member, null, List.of());
    }

    static Change remove(Cell key) {
        return new Change(Action.REMOVE, key, Cell.NO_BYTES, null, List.of());
    }

    static Change keep(Cell key) {
        return new Change(Action.KEEP, key, Cell.NO_BYTES, null, List.of());
    }

    static Change merge(Cell key, Cell prefix, Shape shape, List<Change> members) {
        return new Change(Action.MERGE, key, prefix, shape, members);
    }

    /**
     * One change for each key, which does what that key's changes do in turn. An array can hold a
     * key twice.
     */
    static List<Change> combined(List<Change> changes, @Nullable Comparator<Cell> keyOrder) {
        Map<Cell, List<Change>> byKey =
                new TreeMap<>(keyOrder == null ? Cell.BYTE_ORDER : keyOrder);
        List<List<Change>> inOrder = new ArrayList<>();
        for (Change change : changes) {
            List<Change> same = byKey.computeIfAbsent(change.key, key -> new ArrayList<>(1));
            if (same.isEmpty()) {
                inOrder.add(same);
            }
            if (same.isEmpty() || change.action != Action.KEEP) {
                same.add(change);
            }
        }
        List<Change> combined = new ArrayList<>();
        for (List<Change> same : keyOrder == null ? inOrder : byKey.values()) {
            combined.add(inTurn(same));
        }
        return combined;
    }

    private static Change inTurn(List<Change> changes) {
        int first = changes.size() - 1;
        Change last = changes.get(first);
        if (first == 0 || last.shape == null) {
            return last;
        }
        Syntax syntax = last.shape.syntax();
        while (first > 0
                && changes.get(first).action == Action.MERGE
                && changes.get(first - 1).hasSyntax(syntax)) {
            first--;
        }
        List<Change> members = new ArrayList<>();
        changes.subList(first, changes.size()).forEach(change -> members.addAll(change.members));
        boolean replaces = first > 1 || (first == 1 && changes.get(0).action != Action.KEEP);
        return new Change(
                replaces ? Action.REPLACE : changes.get(first).action,
                last.key,
                last.text,
                last.shape,
                combined(members, last.shape.keyOrder()));
    }

    boolean hasSyntax(Syntax syntax) {
        return shape != null && shape.syntax() == syntax;
    }
}
