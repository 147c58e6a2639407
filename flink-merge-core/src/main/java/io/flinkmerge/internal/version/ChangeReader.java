package io.flinkmerge.internal.version;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.strategy.InvalidJsonException;
import io.flinkmerge.internal.strategy.MissingKeyException;
import io.flinkmerge.internal.strategy.VersionRule;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.util.List;

/** Reads the values that events send to one column as changes to a container. */
interface ChangeReader {

    /**
     * Null unless the rule gives members versions of their own. A VARIANT is read as text.
     *
     * @param isPatch false for a value that a row already held, which removes nothing
     */
    static @Nullable ChangeReader of(VersionRule rule, LogicalType type, boolean isPatch) {
        if (rule instanceof VersionRule.Fields) {
            return CellShape.overwritten(type);
        } else if (rule instanceof VersionRule.Keyed keyed) {
            PatchRules rules = new PatchRules(keyed.mode(), isPatch);
            return type instanceof ArrayType array
                    ? KeyedArray.ofRows(keyed.key(), (RowType) array.getElementType(), rules)
                    : KeyedArray.ofJson(keyed.key(), rules);
        } else if (rule instanceof VersionRule.Paths paths) {
            PatchRules rules = new PatchRules(paths.mode(), isPatch);
            return type.isAnyOf(LogicalTypeRoot.MAP, LogicalTypeRoot.ROW)
                    ? CellShape.of(type, rules)
                    : new JsonChangeReader(rules, paths.arrays());
        }
        return null;
    }

    /** The shape of the column's value. */
    Shape shape();

    /**
     * The changes, which last until the next call.
     *
     * @throws InvalidJsonException if the value is text, but not that of such a container
     */
    List<Change> read(Cell value) throws InvalidJsonException;

    /** As {@link #read}, with changes that outlast the next call. */
    default List<Change> readCopy(Cell value) throws InvalidJsonException {
        return read(value);
    }

    /** Throws if the last value had elements without a key, which were left out. */
    default void checkKeys() throws MissingKeyException {}

    /** Whether invalid text is the column's value for as long as no valid text has come. */
    default boolean keepsInvalidText() {
        return false;
    }
}
