package io.flinkmerge.benchmarks.workload;

import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.Stream;

/** Reads the fields of a workload's rows. */
public final class Fields implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Column.Role[] roles;

    public Fields(Workload workload) {
        roles = workload.columns().stream().map(Column::role).toArray(Column.Role[]::new);
    }

    /** Reads each field as a connector would, text as bytes, and returns a sum of what it saw. */
    public long read(RowData row) {
        long sum = 0;
        for (int i = 0; i < roles.length; i++) {
            if (!row.isNullAt(i)) {
                sum +=
                        switch (roles[i]) {
                            case NUMBER, COUNTER -> row.getLong(i);
                            case TEXT, DOCUMENT -> row.getString(i).toBytes().length;
                            case LIST -> row.getArray(i).toLongArray().length;
                            case TIME ->
                                    row.getTimestamp(i, Column.TIME_PRECISION).getMillisecond();
                        };
            }
        }
        return sum;
    }

    /** Returns the fields as the Java objects that a {@code Row} holds. */
    public @Nullable Object[] valuesOf(RowData row) {
        @Nullable Object[] values = new Object[roles.length];
        for (int i = 0; i < roles.length; i++) {
            if (!row.isNullAt(i)) {
                values[i] =
                        switch (roles[i]) {
                            case NUMBER, COUNTER -> row.getLong(i);
                            case TEXT, DOCUMENT -> row.getString(i).toString();
                            case LIST -> boxed(row.getArray(i));
                            case TIME ->
                                    row.getTimestamp(i, Column.TIME_PRECISION).toLocalDateTime();
                        };
            }
        }
        return values;
    }

    /** Returns the types of those objects. */
    public TypeInformation<?>[] valueTypes() {
        return Stream.of(roles).map(Fields::typeOf).toArray(TypeInformation<?>[]::new);
    }

    private static TypeInformation<?> typeOf(Column.Role role) {
        return switch (role) {
            case NUMBER, COUNTER -> Types.LONG;
            case TEXT, DOCUMENT -> Types.STRING;
            case LIST -> Types.OBJECT_ARRAY(Types.LONG);
            case TIME -> Types.LOCAL_DATE_TIME;
        };
    }

    private static Long[] boxed(ArrayData array) {
        Long[] elements = new Long[array.size()];
        Arrays.setAll(elements, array::getLong);
        return elements;
    }
}
