package io.flinkmerge.format.internal.value;

import com.fasterxml.jackson.core.JsonToken;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * What Kafka Connect's schema in a message says of a value.
 *
 * @param type of its JSON value; it is what tells a plain type from {@link #UNKNOWN}
 * @param name of its logical type, or empty
 * @param scale of a decimal
 * @param contents the elements of an array, or the values of a map
 */
public record ConnectSchema(
        String type,
        String name,
        int scale,
        Map<String, ConnectSchema> fields,
        @Nullable ConnectSchema contents)
        implements Serializable {

    public static final ConnectSchema UNKNOWN = new ConnectSchema("", "", 0, Map.of(), null);

    private static final Map<String, TimeUnit> TIME_UNITS =
            Map.of(
                    "org.apache.kafka.connect.data.Date", TimeUnit.DAYS,
                    "org.apache.kafka.connect.data.Time", TimeUnit.MILLISECONDS,
                    "org.apache.kafka.connect.data.Timestamp", TimeUnit.MILLISECONDS,
                    "io.debezium.time.Date", TimeUnit.DAYS,
                    "io.debezium.time.Time", TimeUnit.MILLISECONDS,
                    "io.debezium.time.MicroTime", TimeUnit.MICROSECONDS,
                    "io.debezium.time.NanoTime", TimeUnit.NANOSECONDS,
                    "io.debezium.time.Timestamp", TimeUnit.MILLISECONDS,
                    "io.debezium.time.MicroTimestamp", TimeUnit.MICROSECONDS,
                    "io.debezium.time.NanoTimestamp", TimeUnit.NANOSECONDS);

    public static ConnectSchema read(JsonInput input) throws IOException {
        return readField(input).getValue();
    }

    /** A schema, with the name of the field that it describes. */
    private static Map.Entry<String, ConnectSchema> readField(JsonInput input) throws IOException {
        input.expect(JsonToken.START_OBJECT, "a schema of Kafka Connect");
        Map<String, String> attributes = new HashMap<>();
        Map<String, ConnectSchema> fields = new HashMap<>();
        ConnectSchema contents = null;
        int scale = 0;
        for (String key = input.nextField(); key != null; key = input.nextField()) {
            if (input.token() == JsonToken.VALUE_NULL) {
                continue;
            }
            switch (key) {
                case "fields" -> readFields(input, fields);
                case "items", "values" -> contents = read(input);
                case "parameters" -> scale = readScale(input);
                default -> {
                    attributes.put(key, input.text());
                    input.parser().skipChildren();
                }
            }
        }
        return Map.entry(
                attributes.getOrDefault("field", ""),
                new ConnectSchema(
                        attributes.getOrDefault("type", ""),
                        attributes.getOrDefault("name", ""),
                        scale,
                        fields,
                        contents));
    }

    private static void readFields(JsonInput input, Map<String, ConnectSchema> fields)
            throws IOException {
        input.expect(JsonToken.START_ARRAY, "a list of a schema's fields");
        while (input.nextElement()) {
            Map.Entry<String, ConnectSchema> field = readField(input);
            fields.put(field.getKey(), field.getValue());
        }
    }

    private static int readScale(JsonInput input) throws IOException {
        input.expect(JsonToken.START_OBJECT, "a schema's parameters");
        int scale = 0;
        for (String key = input.nextField(); key != null; key = input.nextField()) {
            if (key.equals("scale")) {
                scale = Decimals.scale(input);
            }
            input.parser().skipChildren();
        }
        return scale;
    }

    /** The schema of the value at a path below this one. */
    public ConnectSchema at(JsonPath path) {
        ConnectSchema schema = this;
        for (JsonPath.Step step : path.steps()) {
            schema =
                    step instanceof JsonPath.Field field
                            ? schema.field(field.name())
                            : schema.element();
        }
        return schema;
    }

    ConnectSchema field(String field) {
        ConnectSchema exact = fields.get(field);
        if (exact != null) {
            return exact;
        }
        return fields.entrySet().stream()
                .filter(other -> JsonPath.loosely(other.getKey()).equals(JsonPath.loosely(field)))
                .map(Map.Entry::getValue)
                .findAny()
                .orElseGet(this::element);
    }

    ConnectSchema element() {
        return contents == null ? UNKNOWN : contents;
    }

    /** What the number counts, if this is a date, a time or a timestamp. None has a zone. */
    @Nullable TimeUnit timeUnit() {
        return TIME_UNITS.get(name);
    }

    boolean isDecimal() {
        return name.equals("org.apache.kafka.connect.data.Decimal")
                || name.equals("io.debezium.data.VariableScaleDecimal");
    }

    /** Debezium ends these with Z, although the database's value has no zone. */
    boolean isZonelessText() {
        return name.equals("io.debezium.time.IsoTimestamp");
    }
}
