package io.flinkmerge.internal.cell;

import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeFamily;
import org.apache.flink.table.types.logical.RowType;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;

/** Shows values as JSON, spelled as Flink's JSON format reads them by default. */
public final class CellJson {

    private static final JsonFactory JSON = new JsonFactory();
    private static final DateTimeFormatter TIMESTAMP =
            new DateTimeFormatterBuilder()
                    .append(DateTimeFormatter.ISO_LOCAL_DATE)
                    .appendLiteral(' ')
                    .append(DateTimeFormatter.ISO_LOCAL_TIME)
                    .toFormatter(Locale.ROOT);

    private CellJson() {}

    public static String of(LogicalType type, @Nullable Cell value) {
        return abbreviated(type, value, Integer.MAX_VALUE);
    }

    /** The JSON, or its first so many characters and three dots. */
    public static String abbreviated(LogicalType type, @Nullable Cell value, int maxLength) {
        StringWriter text = new StringWriter();
        return writeUpTo(maxLength, type, value, text) ? text.toString() : text + "...";
    }

    /** Whether the JSON has at most so many characters. It is not kept to find out. */
    public static boolean fits(LogicalType type, @Nullable Cell value, long maxLength) {
        return writeUpTo(maxLength, type, value, Writer.nullWriter());
    }

    private static boolean writeUpTo(
            long maxLength, LogicalType type, @Nullable Cell value, Writer out) {
        LimitedWriter limited = new LimitedWriter(out, maxLength);
        try (JsonGenerator json = JSON.createGenerator(limited)) {
            write(type, value, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return limited.room >= 0;
    }

    private static void write(LogicalType type, @Nullable Cell value, JsonGenerator json)
            throws IOException {
        if (value == null) {
            json.writeNull();
            return;
        }
        switch (type.getTypeRoot()) {
            case BOOLEAN -> json.writeBoolean(value.asLong() != 0);
            case TINYINT, SMALLINT, INTEGER, BIGINT, INTERVAL_YEAR_MONTH, INTERVAL_DAY_TIME ->
                    json.writeNumber(value.asLong());
            case FLOAT -> json.writeNumber(value.asFloat());
            case DOUBLE -> json.writeNumber(value.asDouble());
            case DECIMAL ->
                    json.writeNumber(
                            new BigDecimal(value.asBigInteger(), ((DecimalType) type).getScale())
                                    .toPlainString());
            case CHAR, VARCHAR -> json.writeString(value.asText());
            case DATE -> json.writeString(LocalDate.ofEpochDay(value.asLong()).toString());
            case TIME_WITHOUT_TIME_ZONE ->
                    json.writeString(
                            DateTimeFormatter.ISO_LOCAL_TIME.format(
                                    LocalTime.MIDNIGHT.plus(Duration.ofMillis(value.asLong()))));
            case TIMESTAMP_WITHOUT_TIME_ZONE -> json.writeString(timestamp(value));
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> json.writeString(timestamp(value) + "Z");

            case ARRAY -> writeArray((ArrayType) type, value, json);
            case MAP, MULTISET -> writeMap(type, value, json);
            case ROW -> writeRow((RowType) type, value, json);
            default -> {
                if (StoredTypes.isVariant(type)) {
                    json.writeRawValue(Variants.toJson(value));
                } else {
                    json.writeBinary(value.bytes(), value.offset(), value.length());
                }
            }
        }
    }

    private static String timestamp(Cell value) {
        return TIMESTAMP.format(
                ScalarCodecs.readTimestamp(value).toInstant().atOffset(ZoneOffset.UTC));
    }

    private static void writeArray(ArrayType type, Cell array, JsonGenerator json)
            throws IOException {
        json.writeStartArray();
        for (Cell element : array.children()) {
            write(type.getElementType(), element, json);
        }
        json.writeEndArray();
    }

    private static void writeMap(LogicalType type, Cell map, JsonGenerator json)
            throws IOException {
        LogicalType keyType = StoredTypes.keyOf(type);
        List<@Nullable Cell> children = map.children();
        json.writeStartObject();
        for (int i = 0; i < children.size(); i += 2) {
            Cell key = children.get(i);
            boolean isText = keyType.is(LogicalTypeFamily.CHARACTER_STRING);
            json.writeFieldName(key != null && isText ? key.asText() : of(keyType, key));
            write(StoredTypes.valueOf(type), children.get(i + 1), json);
        }
        json.writeEndObject();
    }

    /** Leaves out the fields that an event does not supply. */
    private static void writeRow(RowType type, Cell row, JsonGenerator json) throws IOException {
        byte[] bytes = row.bytes();
        int position = row.offset();
        json.writeStartObject();
        for (RowType.RowField field : type.getFields()) {
            if (bytes[position] != Cell.ABSENT) {
                json.writeFieldName(field.getName());
                write(field.getType(), Cell.atOrNull(bytes, position), json);
            }
            position = Cell.skip(bytes, position);
        }
        json.writeEndObject();
    }

    /** Drops what is beyond its limit. */
    private static final class LimitedWriter extends Writer {

        private final Writer out;
        long room;

        LimitedWriter(Writer out, long limit) {
            this.out = out;
            this.room = limit;
        }

        @Override
        public void write(char[] text, int offset, int length) throws IOException {
            out.write(text, offset, (int) Math.max(0, Math.min(length, room)));
            room -= length;
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    }
}
