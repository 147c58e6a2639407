package io.flinkmerge.internal.cell;

import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

import static java.util.stream.Collectors.joining;

/** A row of cells as {@link RowData}. It decodes a field when it is read, and no sooner. */
public final class CellRowData extends DecodingRowData {

    /** Which cell each field reads, and how. */
    public static final class Shape {

        private final int[] positions;
        private final CellCodec[] codecs;
        private final int cellCount;

        public Shape(int[] positions, List<LogicalType> types) {
            this.positions = positions;
            this.codecs = types.stream().map(CellCodec::of).toArray(CellCodec[]::new);
            this.cellCount = Arrays.stream(positions).max().orElse(-1) + 1;
        }
    }

    private final Shape shape;
    private final Cells cells;
    private RowKind kind;
    private @Nullable Function<Cell, StringData> strings;

    public CellRowData(Shape shape, RowKind kind, byte[] bytes) {
        this(shape, new Cells(shape.cellCount).pointTo(bytes), kind);
    }

    /** For a row whose cells have been found. It does not depend on that index. */
    public CellRowData(Shape shape, RowKind kind, Cells found) {
        this(shape, new Cells(shape.cellCount).copyFrom(found), kind);
    }

    private CellRowData(Shape shape, Cells own, RowKind kind) {
        this.shape = shape;
        this.kind = kind;
        this.cells = own;
    }

    @Override
    public int getArity() {
        return shape.positions.length;
    }

    @Override
    public RowKind getRowKind() {
        return kind;
    }

    @Override
    public void setRowKind(RowKind kind) {
        this.kind = kind;
    }

    @Override
    public boolean isNullAt(int pos) {
        return !cells.hasValue(shape.positions[pos]);
    }

    @Override
    public boolean getBoolean(int pos) {
        return getLong(pos) != 0;
    }

    @Override
    public byte getByte(int pos) {
        return (byte) getLong(pos);
    }

    @Override
    public short getShort(int pos) {
        return (short) getLong(pos);
    }

    @Override
    public int getInt(int pos) {
        return (int) getLong(pos);
    }

    @Override
    public long getLong(int pos) {
        return cell(pos).asLong();
    }

    @Override
    public float getFloat(int pos) {
        return cell(pos).asFloat();
    }

    @Override
    public double getDouble(int pos) {
        return cell(pos).asDouble();
    }

    @Override
    public StringData getString(int pos) {
        if (strings == null) {
            strings = ScalarCodecs.stringsIn(cells.bytes());
        }
        return strings.apply(cell(pos));
    }

    @Override
    public DecimalData getDecimal(int pos, int precision, int scale) {
        return (DecimalData) decode(pos);
    }

    @Override
    public TimestampData getTimestamp(int pos, int precision) {
        return ScalarCodecs.readTimestamp(cell(pos));
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> RawValueData<T> getRawValue(int pos) {
        return (RawValueData<T>) decode(pos);
    }

    @Override
    public byte[] getBinary(int pos) {
        return cell(pos).toByteArray();
    }

    @Override
    public ArrayData getArray(int pos) {
        return (ArrayData) decode(pos);
    }

    @Override
    public MapData getMap(int pos) {
        return (MapData) decode(pos);
    }

    @Override
    public RowData getRow(int pos, int numFields) {
        return (RowData) decode(pos);
    }

    @Override
    public String toString() {
        return IntStream.range(0, getArity())
                .mapToObj(pos -> isNullAt(pos) ? "null" : decode(pos).toString())
                .collect(joining(",", kind.shortString() + "(", ")"));
    }

    @Override
    Object decode(int pos) {
        return shape.codecs[pos].read(cell(pos));
    }

    private Cell cell(int pos) {
        return cells.value(shape.positions[pos]);
    }
}
