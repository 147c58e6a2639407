package io.flinkmerge.launcher.inspect;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellCodec;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.CellSchema.Purpose;
import io.flinkmerge.internal.row.CellSchema.Slot;
import io.flinkmerge.internal.types.DefaultValues;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.apache.commons.lang3.StringUtils;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The key that a user asks for.
 *
 * @param values the bytes of each of its columns
 */
record WantedKey(CellSchema keyLayout, Map<String, byte[]> values) implements Serializable {

    /**
     * Reads a {@code COLUMN=VALUE} for each column of the key, or the bare value of its only one.
     * Empty if the words are no key of a table with these rows.
     */
    static Optional<WantedKey> of(List<String> words, CellSchema rows) {
        List<Slot> columns = columnsOf(rows);
        Map<String, byte[]> values = new HashMap<>();
        for (Slot column : columns) {
            String prefix = column.column() + "=";
            words.stream()
                    .filter(word -> word.startsWith(prefix) || columns.size() == 1)
                    .findFirst()
                    .flatMap(word -> parse(column.type(), StringUtils.removeStart(word, prefix)))
                    .ifPresent(value -> values.put(column.column(), value));
        }
        if (words.size() != columns.size() || values.size() != columns.size()) {
            return Optional.empty();
        }
        List<Slot> byName = columns.stream().sorted(Comparator.comparing(Slot::column)).toList();
        return Optional.of(new WantedKey(new CellSchema(byName), values));
    }

    static List<Slot> columnsOf(CellSchema layout) {
        return layout.slots().stream().filter(slot -> slot.purpose() == Purpose.KEY).toList();
    }

    private static Optional<byte[]> parse(LogicalType type, String text) {
        try {
            return Optional.of(
                    comparable(type, CellCodec.of(type).toCell(DefaultValues.parse(type, text))));
        } catch (IllegalArgumentException notOfThisType) {
            return Optional.empty();
        }
    }

    /** Nobody types the padding of a CHAR. */
    private static byte[] comparable(LogicalType type, Cell value) {
        return type.is(LogicalTypeRoot.CHAR)
                ? value.asText().stripTrailing().getBytes(UTF_8)
                : value.toByteArray();
    }

    /** Whether the cells of a key, a stored row or an event have this key. */
    boolean isKeyOf(CellSchema layout, byte[] bytes) {
        Cells cells = new Cells(layout.size()).pointTo(bytes);
        for (int i = 0; i < layout.size(); i++) {
            Slot slot = layout.slots().get(i);
            if (slot.purpose() == Purpose.KEY
                    && !(cells.hasValue(i)
                            && Arrays.equals(
                                    values.get(slot.column()),
                                    comparable(slot.type(), cells.value(i))))) {
                return false;
            }
        }
        return true;
    }
}
