package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LocalZonedTimestampType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.TimeType;
import org.apache.flink.table.types.logical.TimestampType;
import org.apache.flink.table.types.logical.VarCharType;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

import static org.apache.flink.table.types.logical.LogicalTypeFamily.BINARY_STRING;
import static org.apache.flink.table.types.logical.LogicalTypeFamily.CHARACTER_STRING;
import static org.apache.flink.table.types.logical.LogicalTypeFamily.DATETIME;
import static org.apache.flink.table.types.logical.LogicalTypeFamily.NUMERIC;
import static org.apache.flink.table.types.logical.LogicalTypeFamily.TIMESTAMP;

/**
 * Says which types may be assigned to which. Flink's CAST wraps and cuts, so it takes a value only
 * to the widest type of its column's family. Checked code goes the rest of the way at run time.
 */
final class AssignmentCasts {

    private static final int MILLISECONDS = 3;

    private AssignmentCasts() {}

    /**
     * The type to cast to, which is {@code from} if no cast is needed; empty if there is no way.
     */
    static Optional<LogicalType> of(LogicalType from, LogicalType to, FieldMatching fields) {
        if (from.isAnyOf(LogicalTypeRoot.ARRAY, LogicalTypeRoot.MAP, LogicalTypeRoot.ROW)) {
            return from.is(to.getTypeRoot()) ? ofNested(from, to, fields) : Optional.empty();
        } else if (isSameFamily(from, to)) {
            return Optional.of(from);
        }
        boolean castable =
                (to.is(CHARACTER_STRING)
                                && (from.isAnyOf(NUMERIC, DATETIME)
                                        || from.is(LogicalTypeRoot.BOOLEAN)))
                        || (to.is(DATETIME) && from.is(TIMESTAMP))
                        || (to.is(TIMESTAMP) && from.is(LogicalTypeRoot.DATE));
        return castable ? Optional.of(widest(to)) : Optional.empty();
    }

    /** As {@link #of}, but a literal may also spell a date or a time. */
    static Optional<LogicalType> ofTextLiteral(LogicalType from, LogicalType to) {
        return to.is(DATETIME) ? Optional.of(widest(to)) : of(from, to, FieldMatching.BY_POSITION);
    }

    /** Whether the cast keeps different values different, as a key needs. */
    static boolean keepsIdentity(LogicalType from, LogicalType to) {
        return to.is(CHARACTER_STRING)
                ? from.is(CHARACTER_STRING)
                : !from.is(TIMESTAMP) || to.is(TIMESTAMP);
    }

    private static boolean isSameFamily(LogicalType from, LogicalType to) {
        for (LogicalTypeFamily family : List.of(NUMERIC, CHARACTER_STRING, BINARY_STRING)) {
            if (from.is(family)) {
                return to.is(family);
            }
        }
        return from.is(to.getTypeRoot())
                && (from.getChildren().isEmpty()
                        || StoredTypes.of(from).equals(StoredTypes.of(to)));
    }

    private static LogicalType widest(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR -> VarCharType.STRING_TYPE;
            case TIMESTAMP_WITHOUT_TIME_ZONE -> new TimestampType(TimestampType.MAX_PRECISION);
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    new LocalZonedTimestampType(LocalZonedTimestampType.MAX_PRECISION);
            case TIME_WITHOUT_TIME_ZONE -> new TimeType(MILLISECONDS);
            default -> type;
        };
    }

    /** The result keeps the value's own fields, in their order. */
    private static Optional<LogicalType> ofNested(
            LogicalType from, LogicalType to, FieldMatching fields) {
        int[] sources = fields.sources(from, to);
        if (Arrays.stream(sources).allMatch(source -> source == FieldMatching.NONE)) {
            return Optional.empty();
        }
        List<LogicalType> children = new ArrayList<>(from.getChildren());
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] != FieldMatching.NONE) {
                Optional<LogicalType> child =
                        of(from.getChildren().get(sources[i]), to.getChildren().get(i), fields);
                if (child.isEmpty()) {
                    return child;
                }
                children.set(sources[i], child.get());
            }
        }
        if (children.equals(from.getChildren())) {
            return Optional.of(from);
        }
        children.replaceAll(StoredTypes::of);
        return Optional.of(
                switch (to.getTypeRoot()) {
                    case ARRAY -> new ArrayType(children.get(0));
                    case MAP -> new MapType(children.get(0), children.get(1));
                    default ->
                            RowType.of(
                                    children.toArray(LogicalType[]::new),
                                    ((RowType) from).getFieldNames().toArray(String[]::new));
                });
    }
}
