package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.types.DefaultValues;
import io.flinkmerge.internal.types.StoredTypes;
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
            if (field.equals(key.versionField())
                    && !StoredTypes.hasOrder(row.getTypeAt(position))) {
                return "elements whose field '" + field + "' has an order";
            }
        }
        return null;
    }

    /** Even an empty index shows a text to be valid and compact. */
    @Override
    public Optional<String> indexForm(LogicalType type) {
        return Optional.of(key + " on " + type.asSummaryString());
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        if (column.type() instanceof ArrayType array) {
            Elements rows = new RowElements(key, (RowType) array.getElementType(), mode);
            return (incoming, row) ->
                    update(
                            new KeyedUpdate(rows, incoming),
                            row.before().valueOrNull(column.cell()),
                            row,
                            column);
        }
        Elements objects = new JsonElements(key, mode);
        return (incoming, row) -> {
            KeyedUpdate update = new KeyedUpdate(objects, JsonElements.parseArray(incoming));
            Cell text = row.before().valueOrNull(column.cell());
            boolean trusted = column.indexIn(row) != null;
            update(update, trusted ? text : arrayIn(text), row, column);
        };
    }

    private static void update(
            KeyedUpdate update, @Nullable Cell stored, RowEditor row, ColumnSlot column)
            throws BadValueException {
        update.applyTo(stored, column.indexIn(row)).writeTo(row, column);
        update.checkKeys();
    }

    @Override
    public Optional<ColumnMerger> withdrawal(ColumnSlot column) {
        if (column.type() instanceof ArrayType array) {
            Elements rows = new RowElements(key, (RowType) array.getElementType(), mode);
            return Optional.of(Remainder.ofArray(column, rows::without));
        }
        Elements objects = new JsonElements(key, mode);
        return Optional.of(
                Remainder.ofIndexed(
                        column,
                        (stored, incoming) -> {
                            Cell named = arrayIn(incoming);
                            if (named == null) {
                                return stored;
                            }
                            Cell array = arrayIn(stored);
                            return array == null ? null : objects.without(array, named);
                        }));
    }

    private static @Nullable Cell arrayIn(@Nullable Cell text) {
        return JsonElements.arrayOrNull(JsonColumn.readIfValid(text, null));
    }

    @Override
    public boolean hasWithdrawal() {
        return true;
    }

    /** A result shows neither what was removed or pushed out, nor what replaced a nested object. */
    @Override
    public boolean isAssociative() {
        return key.deleteField() == null
                && !key.isBounded()
                && (!key.mergesElements() || (mode == JsonMode.OVERRIDE && !key.isVersioned()));
    }

    @Override
    public Strategy keepingRemovals() {
        return new ByKey(key.withoutDeletes(), MergeJson.keepingNulls(mode));
    }

    @Override
    public boolean gathers() {
        return true;
    }

    @Override
    public boolean isSafeToReplay() {
        return key.isSafeToReplay();
    }

    @Override
    public boolean isHarmlessDefault(Object value, LogicalType type) {
        return value.equals(DefaultValues.ofType(type)) || value.toString().strip().equals("[]");
    }

    /**
     * Which elements a limit drops depends on when they came, as does which are too old to merge.
     */
    @Override
    public Optional<VersionRule> versionRule() {
        if (key.isBounded() || (key.isVersioned() && key.mergesElements())) {
            return Optional.empty();
        }
        return Optional.of(new VersionRule.Keyed(key, mode));
    }

    @Override
    public String toString() {
        return key.toString();
    }
}
