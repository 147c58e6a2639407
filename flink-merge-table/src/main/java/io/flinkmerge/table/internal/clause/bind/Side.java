package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.internal.types.StoredTypes;
import io.flinkmerge.table.internal.clause.bind.BoundExpression.ColumnRef;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

import java.util.List;
import java.util.Map;

/**
 * The source or the target, as expressions see it.
 *
 * @param name its alias, or the parts of its name; empty for a query without an alias
 * @param prefix what the merge's schema puts before the names of its columns
 * @param computed the SQL of each computed column, by name
 */
public record Side(
        Role role,
        List<String> name,
        RowType columns,
        String prefix,
        Map<String, String> computed) {

    /** Which of the two it is. */
    public enum Role {
        SOURCE,
        TARGET
    }

    boolean has(String column) {
        return columns.getFieldIndex(column) >= 0;
    }

    LogicalType typeOf(String column) {
        return columns.getTypeAt(columns.getFieldIndex(column));
    }

    /** How many leading parts of a dotted path name this side; zero if they do not. */
    int qualifierLength(List<String> path) {
        for (int length = Math.min(name.size(), path.size() - 1); length > 0; length--) {
            if (path.subList(0, length).equals(name.subList(name.size() - length, name.size()))) {
                return length;
            }
        }
        return 0;
    }

    /** A column as the user would write it. */
    String qualify(String column) {
        return name.isEmpty() ? column : name.get(name.size() - 1) + "." + column;
    }

    ColumnRef column(String column) {
        LogicalType type = typeOf(column);
        // To a clause, an event time or a processing time is a timestamp like any other.
        boolean isTimestamp = type.is(LogicalTypeFamily.TIMESTAMP);
        return new ColumnRef(
                role, prefix + column, isTimestamp ? StoredTypes.of(type) : type.copy(true));
    }
}
