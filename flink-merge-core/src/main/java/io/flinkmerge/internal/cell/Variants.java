package io.flinkmerge.internal.cell;

import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.types.variant.BinaryVariant;
import org.apache.flink.types.variant.BinaryVariantInternalBuilder;
import org.apache.flink.types.variant.BinaryVariantInternalBuilder.FieldEntry;
import org.apache.flink.types.variant.BinaryVariantUtil;
import org.apache.flink.types.variant.Variant;
import org.apache.flink.types.variant.VariantTypeException;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import org.jspecify.annotations.Nullable;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * All use of Flink's classes for VARIANT, which older releases of Flink lack. Its cell holds its
 * value and its metadata.
 *
 * <p>Its <b>text</b> is JSON that keeps each value's type, for the JSON merge to work on. An
 * integer ends in an exponent of as many zeros as it has bytes, and a double has a capital E. A
 * value that JSON lacks, such as a date, is a string of a NUL and its bytes in hexadecimal.
 *
 * <p>Uses Flink's internal API: the binary variant, its builder and its reader of scalars, which
 * are the only way to and from a variant's bytes.
 */
public final class Variants {

    private static final String OPAQUE = "\0";
    private static final byte[] NO_KEYS = {BinaryVariantUtil.VERSION, 0, 0};
    private static final JsonFactory JSON =
            JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .streamReadConstraints(
                            StreamReadConstraints.builder()
                                    .maxNameLength(Integer.MAX_VALUE)
                                    .maxStringLength(Integer.MAX_VALUE)
                                    .build())
                    .build();

    private Variants() {}

    static CellCodec codec() {
        return new CellCodec(
                (value, out) -> out.write(toCell((BinaryVariant) value)), Variants::read);
    }

    /** The value as Flink shows it. */
    static String toJson(Cell cell) {
        return read(cell).toJson();
    }

    /** Throws if the value is nested deeper than 1,000 levels. */
    public static Cell toText(Cell cell) throws IOException {
        ByteArrayOutputStream text = new ByteArrayOutputStream(cell.length());
        try (JsonGenerator json = JSON.createGenerator(text)) {
            write(VariantValue.of(cell), new VariantKeys(cell), json);
        }
        return Cell.of(text.toByteArray());
    }

    /** Throws if a variant cannot hold the value, for instance beyond 16 MB. */
    public static Cell fromText(Cell text) throws IOException {
        BinaryVariantInternalBuilder builder = new BinaryVariantInternalBuilder(true);
        try (JsonParser json = JSON.createParser(text.bytes(), text.offset(), text.length())) {
            json.nextToken();
            build(json, builder);
            return toCell(builder.build());
        } catch (VariantTypeException | IllegalArgumentException e) {
            throw new IOException(e);
        }
    }

    private static Cell toCell(BinaryVariant variant) {
        CellPieces cell = new CellPieces();
        cell.addChild(Cell.of(variant.getValue()));
        cell.addChild(Cell.of(variant.getMetadata()));
        return cell.toCell();
    }

    private static BinaryVariant read(Cell cell) {
        List<@Nullable Cell> parts = cell.children();
        return new BinaryVariant(
                requireNonNull(parts.get(0)).toByteArray(),
                requireNonNull(parts.get(1)).toByteArray());
    }

    private static void write(VariantValue value, VariantKeys keys, JsonGenerator json)
            throws IOException {
        if (value.isObject()) {
            json.writeStartObject();
            for (int i = 0; i < value.count(); i++) {
                json.writeFieldName(keys.name(value.keyId(i)).asText());
                write(value.child(i), keys, json);
            }
            json.writeEndObject();
        } else if (value.isArray()) {
            json.writeStartArray();
            for (int i = 0; i < value.count(); i++) {
                write(value.child(i), keys, json);
            }
            json.writeEndArray();
        } else {
            writeScalar(value, json);
        }
    }

    private static void writeScalar(VariantValue scalar, JsonGenerator json) throws IOException {
        byte[] value = scalar.span().bytes();
        int at = scalar.span().offset();
        int size = scalar.span().length();
        Variant.Type type = BinaryVariantUtil.getType(value, at);
        String literal =
                switch (type) {
                    case NULL -> "null";
                    case BOOLEAN -> String.valueOf(BinaryVariantUtil.getBoolean(value, at));
                    case TINYINT, SMALLINT, INT, BIGINT ->
                            BinaryVariantUtil.getLong(value, at) + "e" + "0".repeat(size - 1);
                    case DECIMAL -> spell(BinaryVariantUtil.getDecimalWithOriginalScale(value, at));
                    case DOUBLE -> spell(BinaryVariantUtil.getDouble(value, at));
                    default -> null;
                };
        String string = type == Variant.Type.STRING ? scalar.text() : null;
        if (literal != null) {
            json.writeRawValue(literal);
        } else if (string != null && !string.startsWith(OPAQUE)) {
            json.writeString(string);
        } else {
            json.writeString(OPAQUE + HexFormat.of().formatHex(value, at, at + size));
        }
    }

    private static @Nullable String spell(BigDecimal number) {
        return number.scale() > 0 ? number.toPlainString() : null;
    }

    private static @Nullable String spell(double number) {
        String text = Double.toString(number);
        return !Double.isFinite(number) ? null : text.contains("E") ? text : text + "E0";
    }

    private static void build(JsonParser json, BinaryVariantInternalBuilder out)
            throws IOException {
        int start = out.getWritePos();
        if (json.hasToken(JsonToken.START_OBJECT)) {
            ArrayList<FieldEntry> fields = new ArrayList<>();
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                fields.add(new FieldEntry(key, out.addKey(key), out.getWritePos() - start));
                json.nextToken();
                build(json, out);
            }
            out.finishWritingObject(start, fields);
        } else if (json.hasToken(JsonToken.START_ARRAY)) {
            ArrayList<Integer> offsets = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                offsets.add(out.getWritePos() - start);
                build(json, out);
            }
            out.finishWritingArray(start, offsets);
        } else if (json.hasToken(JsonToken.VALUE_STRING)) {
            buildString(json.getText(), out);
        } else if (json.hasToken(JsonToken.VALUE_NULL)) {
            out.appendNull();
        } else if (json.currentToken().isBoolean()) {
            out.appendBoolean(json.getBooleanValue());
        } else {
            buildNumber(json.getText(), out);
        }
    }

    private static void buildString(String text, BinaryVariantInternalBuilder out) {
        if (text.startsWith(OPAQUE)) {
            byte[] value = HexFormat.of().parseHex(text, OPAQUE.length(), text.length());
            out.appendVariant(new BinaryVariant(value, NO_KEYS));
        } else {
            out.appendString(text);
        }
    }

    private static void buildNumber(String text, BinaryVariantInternalBuilder out) {
        if (text.contains("E")) {
            out.appendDouble(Double.parseDouble(text));
            return;
        }
        BigDecimal number = new BigDecimal(text);
        int bytes = number.unscaledValue().bitLength() / Byte.SIZE + 1;
        if (number.scale() == 0 && bytes <= Long.BYTES) {
            int zeros = text.contains("e") ? text.length() - text.indexOf('e') - 1 : 0;
            switch (Math.max(bytes, zeros)) {
                case Byte.BYTES -> out.appendByte(number.byteValue());
                case Short.BYTES -> out.appendShort(number.shortValue());
                case Short.BYTES + 1, Integer.BYTES -> out.appendInt(number.intValue());
                default -> out.appendLong(number.longValue());
            }
        } else if (number.scale() >= 0
                && Math.max(number.scale(), number.precision()) <= DecimalType.MAX_PRECISION) {
            out.appendDecimal(number);
        } else {
            out.appendDouble(number.doubleValue());
        }
    }
}
