package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.types.Names;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.VarCharType;

import org.jspecify.annotations.Nullable;

import java.util.stream.Stream;

import static java.nio.charset.StandardCharsets.UTF_8;

/** CONCAT joins texts with a delimiter. */
record Concat(String delimiter) implements Strategy {

    static final Definition DEFINITION =
            Definition.of(
                    "CONCAT", (arguments, jsonMode) -> parse(arguments), "listagg", "string_agg");

    private static final String COMMA = ",";

    /** The delimiter is a SQL string, or else all that stands between the parentheses. */
    private static Concat parse(String arguments) {
        if (arguments.strip().startsWith("'")) {
            return new Concat(Arguments.unquote(arguments.strip(), '\''));
        }
        return new Concat(arguments.isEmpty() ? COMMA : arguments);
    }

    @Override
    public @Nullable String unmetNeed(LogicalType type, LogicalType declaredType) {
        return type.is(LogicalTypeRoot.VARCHAR) ? null : "STRING or VARCHAR";
    }

    @Override
    public ColumnMerger merger(ColumnSlot column) {
        Cell separator = Cell.of(delimiter.getBytes(UTF_8));
        int maxLength = ((VarCharType) column.type()).getLength();
        return Combiner.merger(
                column,
                (stored, incoming, out) -> {
                    long bytes = (long) stored.length() + separator.length() + incoming.length();
                    if (bytes > maxLength && characters(stored, separator, incoming) > maxLength) {
                        throw new OverflowException(column.type());
                    }
                    out.writeJoined(stored, separator, incoming);
                });
    }

    private static long characters(Cell... texts) {
        return Stream.of(texts).flatMapToInt(text -> text.asText().codePoints()).count();
    }

    @Override
    public boolean accumulates() {
        return true;
    }

    @Override
    public String toString() {
        return delimiter.equals(COMMA) ? "CONCAT" : "CONCAT(" + Names.quote(delimiter, '\'') + ")";
    }
}
