package io.flinkmerge.launcher.inspect;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellJson;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.CellSchema.Purpose;
import io.flinkmerge.internal.row.CellSchema.Slot;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

import java.io.Serializable;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The key that a user asks for.
 *
 * @param values the text of each of its columns
 */
record WantedKey(Map<String, String> values) implements Serializable {

    /**
     * Reads a {@code COLUMN=VALUE} for each column of the key, or the bare value of its only one.
     * Empty if the words are for a table with another key.
     */
    static Optional<WantedKey> of(List<String> words, List<String> columns) {
        Map<String, String> values = new HashMap<>();
        for (String word : words) {
            String name = StringUtils.substringBefore(word, "=");
            if (word.contains("=") && columns.contains(name)) {
                values.put(name, word.substring(name.length() + 1));
            } else if (columns.size() == 1) {
                values.put(columns.get(0), word);
            }
        }
        return words.size() == columns.size() && values.size() == columns.size()
                ? Optional.of(new WantedKey(values))
                : Optional.empty();
    }

    static List<String> columnsOf(CellSchema layout) {
        return layout.slots().stream()
                .filter(slot -> slot.purpose() == Purpose.KEY)
                .map(Slot::column)
                .toList();
    }

    /** Whether a stored row or an event has this key. */
    boolean isKeyOf(CellSchema layout, byte[] bytes) {
        Cells cells = new Cells(layout.size()).pointTo(bytes);
        for (int i = 0; i < layout.size(); i++) {
            Slot slot = layout.slots().get(i);
            if (slot.purpose() == Purpose.KEY
                    && !(cells.hasValue(i)
                            && means(
                                    values.getOrDefault(slot.column(), ""),
                                    slot.type(),
                                    cells.value(i)))) {
                return false;
            }
        }
        return true;
    }

    private static boolean means(String text, LogicalType type, Cell value) {
        if (type.is(LogicalTypeRoot.CHAR)) {
            return text.stripTrailing().equals(value.asText().stripTrailing());
        } else if (type.is(LogicalTypeRoot.VARCHAR)) {
            return text.equals(value.asText());
        }
        String shown = StringUtils.unwrap(CellJson.of(type, value), '"');
        boolean numbers =
                type.is(LogicalTypeFamily.NUMERIC)
                        && NumberUtils.isParsable(text)
                        && NumberUtils.isCreatable(shown);
        return numbers
                ? new BigDecimal(text).compareTo(new BigDecimal(shown)) == 0
                : text.equals(shown);
    }
}
