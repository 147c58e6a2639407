package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Variants;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.InvalidJsonException;
import io.flinkmerge.internal.types.StoredTypes;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds out whether values of a document, a map or a keyed array take anything away. If they do
 * not, then merging them with each other first changes no result.
 */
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

    /**
     * Whether one of the values removes a member, or a container comes where an earlier one has
     * none.
     */
    public boolean areIn(List<Cell> values) {
        List<Change> changes = new ArrayList<>();
        try {
            for (Cell value : values) {
                changes.addAll(reader.readCopy(isVariant ? Variants.toText(value) : value));
            }
        } catch (InvalidJsonException | IOException unreadable) {
            return true;
        }
        return erase(changes) || erase(Change.combined(changes, reader.shape().keyOrder()));
    }

    private static boolean erase(List<Change> changes) {
        for (Change change : changes) {
            if (change.action() == Change.Action.REMOVE
                    || change.action() == Change.Action.REPLACE
                    || erase(change.members())) {
                return true;
            }
        }
        return false;
    }
}
