package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.types.DefaultValues;
import io.flinkmerge.strategy.JsonMode;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.util.Optional;

/**
 * UPSERT_BY and MERGE_BY update an array's elements by their key.
 *
 * @param mode how MERGE_BY merges an element
 */
record ByKey(ArrayKey key, JsonMode mode) implements Strategy {

    static final Definition UPSERT_DEFINITION = definition(false, "nested_update");
    static final Definition MERGE_DEFINITION = definition(true, "nested_partial_update");

    private static Definition definition(boolean mergesElements, String foreignName) {
        return Definition.of(
                ArrayKey.name(mergesElements),
                (arguments, tableMode) ->
                        new ByKey(
                                ArrayKey.parse(mergesElements, arguments),
                                PathMerger.takes(tableMode) ? JsonMode.APPEND : tableMode),
                foreignName);
    }

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        if (type.is(LogicalTypeRoot.VARCHAR)) {
            return null;
        }
        if (!(type instanceof ArrayType array && array.getElementType() instanceof RowType row)) {
            return "an ARRAY of ROWs, or a STRING that holds a JSON array";
        }
        for (String field : key.allFields()) {
            int position = row.getFieldIndex(field);
            if (position < 0) {
                return "elements with a field '" + field + "'";
            }
            if (field.equals(key.deleteField())
                    && !row.getTypeAt(position).is(LogicalTypeRoot.BOOLEAN)) {
                return "elements whose field '" + field + "' is BOOLEAN";
            }
        }
        return null;
    }

    /** The index of text is empty. That it is there shows the text to be valid and compact. */
    @Override
    public boolean keepsIndex(LogicalType type) {
        return type.is(LogicalTypeRoot.VARCHAR);
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        if (column.type() instanceof ArrayType array) {
            int cell = column.cell();
            Elements rows = new RowElements(key, (RowType) array.getElementType(), mode);
            return (incoming, row) -> {
                KeyedUpdate update = new KeyedUpdate(rows, incoming);
                update.applyTo(row.before().valueOrNull(cell)).writeTo(row.replace(cell));
                update.checkKeys();
            };
        }
        return textMerger(new JsonColumn(column), new JsonElements(key, mode));
    }

    private static ColumnMerger textMerger(JsonColumn column, Elements objects) {

        return (incoming, row) -> {
            KeyedUpdate update = new KeyedUpdate(objects, JsonElements.parseArray(incoming));
            Cell stored = JsonElements.arrayOrNull(column.readIfValid(row));
            column.writeArray(update.applyTo(stored), row);
            update.checkKeys();
        };
    }

    @Override
    public boolean isSafeToReplay() {
        return key.isSafeToReplay();
    }

    @Override
    public boolean isHarmlessDefault(Object value, LogicalType type) {
        return value.equals(DefaultValues.ofType(type)) || value.toString().strip().equals("[]");
    }

    /** Which elements a limit drops depends on when they came. */
    @Override
    public Optional<VersionRule> versionRule() {
        return key.isBounded() ? Optional.empty() : Optional.of(new VersionRule.Keyed(key, mode));
    }

    @Override
    public String toString() {
        return key.toString();
    }
}
