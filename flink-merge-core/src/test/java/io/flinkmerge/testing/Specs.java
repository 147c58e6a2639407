package io.flinkmerge.testing;

import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventEncoder;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.strategy.StrategyCatalog;
import io.flinkmerge.internal.types.ExternalValues;
import io.flinkmerge.spec.MergeSpec;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import java.util.function.Function;

/** Specifications and events from short descriptions. */
public final class Specs {

    private static final ClassLoader CLASS_LOADER = Specs.class.getClassLoader();

    private Specs() {}

    /** Starts a specification with a key {@code k INT} and the given further columns. */
    public static MergeSpecBuilder keyed(String columns) {
        return of("k INT, " + columns).primaryKey("k");
    }

    public static MergeSpecBuilder of(String columns) {
        return MergeSpec.builder(
                DataTypes.of(LogicalTypeParser.parse("ROW<" + columns + ">", CLASS_LOADER)));
    }

    public static MergeStrategy strategy(String text) {
        return StrategyCatalog.parse("merge.columns.v", text, CLASS_LOADER);
    }

    /** A row that supplies the given names and values, and nothing else. */
    public static Row named(RowKind kind, Object... namesAndValues) {
        Row row = Row.withNames(kind);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            row.setField((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return row;
    }

    public static Function<Row, Event> encoder(CheckedSpec spec) {
        EventEncoder encoder = new EventEncoder(spec);
        ExternalValues values = new ExternalValues(spec.externalRowType(), CLASS_LOADER);
        return row -> encoder.encode((RowData) values.toInternal(row), row.getFieldNames(false));
    }

    /** Turns output rows into positional ones, which equal those of {@link Row#of}. */
    public static Function<RowData, Row> decoder(CheckedSpec spec) {
        ExternalValues values = new ExternalValues(spec.externalRowType(), CLASS_LOADER);
        return row -> (Row) values.toExternal(row);
    }
}
