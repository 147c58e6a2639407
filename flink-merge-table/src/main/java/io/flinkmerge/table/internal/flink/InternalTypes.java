package io.flinkmerge.table.internal.flink;

import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;
import org.apache.flink.table.types.utils.DataTypeUtils;

/** Facts about types and values that Flink gives only through internal classes. */
public final class InternalTypes {

    private InternalTypes() {}

    /** The length of a text or binary type. */
    public static int length(LogicalType type) {
        return LogicalTypeChecks.getLength(type);
    }

    /** The fraction digits of a time or timestamp type. */
    public static int precision(LogicalType type) {
        return LogicalTypeChecks.getPrecision(type);
    }

    /** The number of code points, found without decoding the text. */
    public static int characterCount(StringData text) {
        return ((BinaryStringData) text).numChars();
    }

    /** A table's physical columns, in which a time attribute is a plain timestamp. */
    public static RowType physicalColumns(ResolvedSchema schema) {
        return (RowType)
                DataTypeUtils.removeTimeAttribute(schema.toPhysicalRowDataType()).getLogicalType();
    }
}
