package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Variants;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.InvalidJsonException;
import io.flinkmerge.internal.types.StoredTypes;
import io.flinkmerge.internal.version.Change.Action;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Finds what the values of a document, a map or a keyed array take away from it. */
public final class Erasures {

    private final ChangeReader reader;
    private final boolean isVariant;

    private Erasures(ChangeReader reader, boolean isVariant) {
        this.reader = reader;
        this.isVariant = isVariant;
    }

    /**
     * Empty for a column whose values are no patches of members, or that drops members by itself.
     */
    public static Optional<Erasures> of(Column column) {
        return column.strategy()
                .versionRule()
                .map(rule -> ChangeReader.of(rule, column.type(), true))
                .map(reader -> new Erasures(reader, StoredTypes.isVariant(column.type())));
    }

    /** Whether the value removes a member, at any depth. */
    public boolean areIn(Cell value) {
        return read(List.of(value)).map(Erasures::remove).orElse(false);
    }

    /**
     * Whether the values write where one of them has erased. No one patch could then say what they
     * do in turn.
     */
    public boolean areOverwrittenIn(List<Cell> values) {
        return read(values).map(Erasures::overwrite).orElse(true);
    }

    private Optional<List<Change>> read(List<Cell> values) {
        List<Change> changes = new ArrayList<>();
        try {
            for (Cell value : values) {
                changes.addAll(reader.readCopy(isVariant ? Variants.toText(value) : value));
            }
            return Optional.of(changes);
        } catch (InvalidJsonException | IOException unreadable) {
            return Optional.empty();
        }
    }

    private static boolean remove(List<Change> changes) {
        return changes.stream()
                .anyMatch(change -> change.action() == Action.REMOVE || remove(change.members()));
    }

    private static boolean overwrite(List<Change> changes) {
        Map<Cell, List<Change>> byKey = new TreeMap<>(Cell.BYTE_ORDER);
        for (Change change : changes) {
            if (change.action() != Action.KEEP) {
                byKey.computeIfAbsent(change.key(), key -> new ArrayList<>(1)).add(change);
            }
        }
        for (List<Change> same : byKey.values()) {
            List<Change> members = new ArrayList<>();
            for (int i = 0; i < same.size(); i++) {
                if (same.get(i).action() == Action.REPLACE
                        || (i > 0 && startsAnew(same.get(i - 1), same.get(i)))) {
                    return true;
                }
                members.addAll(same.get(i).members());
            }
            if (!members.isEmpty() && overwrite(members)) {
                return true;
            }
        }
        return false;
    }

    private static boolean startsAnew(Change earlier, Change later) {
        return later.shape() == null
                ? earlier.action() == Action.REMOVE && later.action() != Action.REMOVE
                : !earlier.hasSyntax(later.shape().syntax());
    }
}
