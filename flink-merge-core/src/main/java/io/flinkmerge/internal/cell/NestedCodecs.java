package io.flinkmerge.internal.cell;

import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeUtils;

import org.jspecify.annotations.Nullable;

import java.lang.reflect.Array;
import java.util.List;
import java.util.stream.IntStream;

/** The cells of arrays, maps and rows, whose bytes are the cells of their children. */
final class NestedCodecs {

    private NestedCodecs() {}

    static CellCodec array(LogicalType elementType) {
        CellCodec elements = CellCodec.of(elementType);
        ArrayData.ElementGetter getter = ArrayData.createElementGetter(elementType);
        // Flink casts the array behind a GenericArrayData to its element class.
        Class<?> elementClass = LogicalTypeUtils.toInternalConversionClass(elementType);
        return new CellCodec(
                (value, out) -> {
                    ArrayData array = (ArrayData) value;
                    int mark = out.beginNested();
                    for (int i = 0; i < array.size(); i++) {
                        elements.write(getter.getElementOrNull(array, i), out);
                    }
                    out.endNested(mark);
                },
                cell -> {
                    @Nullable Object[] array =
                            (Object[]) Array.newInstance(elementClass, cell.childCount());
                    int position = cell.offset();
                    for (int i = 0; i < array.length; i++) {
                        array[i] = elements.readOrNull(Cell.atOrNull(cell.bytes(), position));
                        position = Cell.skip(cell.bytes(), position);
                    }
                    return new GenericArrayData(array);
                });
    }

    static CellCodec map(LogicalType keyType, LogicalType valueType) {
        CellCodec keys = CellCodec.of(keyType);
        CellCodec values = CellCodec.of(valueType);
        ArrayData.ElementGetter keyGetter = ArrayData.createElementGetter(keyType);
        ArrayData.ElementGetter valueGetter = ArrayData.createElementGetter(valueType);
        return new CellCodec(
                (value, out) -> {
                    MapData map = (MapData) value;
                    ArrayData keyArray = map.keyArray();
                    ArrayData valueArray = map.valueArray();
                    CellWriter unsorted = out.scratch();
                    for (int i = 0; i < map.size(); i++) {
                        keys.write(keyGetter.getElementOrNull(keyArray, i), unsorted);
                        values.write(valueGetter.getElementOrNull(valueArray, i), unsorted);
                    }
                    MapCells.write(
                            MapCells.read(new Cell(unsorted.buffer(), 0, unsorted.size())), out);
                },
                cell -> new GenericMapData(new DecodedMap(cell, keys, values)));
    }

    static CellCodec row(List<LogicalType> fieldTypes) {
        int count = fieldTypes.size();
        List<CellCodec> fields = fieldTypes.stream().map(CellCodec::of).toList();
        List<RowData.FieldGetter> getters =
                IntStream.range(0, count)
                        .mapToObj(i -> RowData.createFieldGetter(fieldTypes.get(i), i))
                        .toList();
        return new CellCodec(
                (value, out) -> {
                    int mark = out.beginNested();
                    for (int i = 0; i < count; i++) {
                        fields.get(i).write(getters.get(i).getFieldOrNull((RowData) value), out);
                    }
                    out.endNested(mark);
                },
                cell -> {
                    List<@Nullable Cell> children = cell.children();
                    GenericRowData row = new GenericRowData(count);
                    for (int i = 0; i < count; i++) {
                        row.setField(i, fields.get(i).readOrNull(children.get(i)));
                    }
                    return row;
                });
    }
}
