package io.flinkmerge.table.testing;

import io.flinkmerge.internal.types.ExternalValues;

import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonRowDataDeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.Row;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/** A table as the conformance cases describe it, with {@code columns} and perhaps a {@code key}. */
public final class CaseTable {

    private static final ObjectMapper JSON = new ObjectMapper();

    private final JsonNode table;
    private final List<String> names = new ArrayList<>();
    private final String columns;

    public CaseTable(JsonNode table) {
        this.table = table;
        table.get("columns").forEach(column -> names.add(column.get(0).asText()));
        this.columns =
                table.get("columns")
                        .valueStream()
                        .map(column -> "`" + column.get(0).asText() + "` " + column.get(1).asText())
                        .collect(joining(", "));
    }

    /** The cases in a file of the resource folder {@code cases}. */
    public static List<JsonNode> load(String file) {
        try (InputStream in = CaseTable.class.getResourceAsStream("/cases/" + file + ".jsonl")) {
            return JSON.readerFor(JsonNode.class).<JsonNode>readValues(in).readAll();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    public static String quoted(List<String> names) {
        return names.stream().collect(joining("`, `", "`", "`"));
    }

    public List<String> names() {
        return names;
    }

    /** The columns, as CREATE TABLE lists them. */
    public String columns() {
        return columns;
    }

    public String columnsAndKey() {
        return columns + ", PRIMARY KEY (" + quoted(texts(table.get("key"))) + ") NOT ENFORCED";
    }

    /** The rows that arrays of values for the given columns stand for; other columns are NULL. */
    public List<Row> rows(List<String> given, JsonNode arrays) throws Exception {
        ClassLoader classLoader = getClass().getClassLoader();
        RowType type = (RowType) LogicalTypeParser.parse("ROW<" + columns + ">", classLoader);
        JsonRowDataDeserializationSchema format =
                new JsonRowDataDeserializationSchema(
                        type,
                        ExternalValues.rowDataInformation(type),
                        false,
                        false,
                        TimestampFormat.SQL);
        format.open(null);
        ExternalValues values = new ExternalValues(DataTypes.of(type), classLoader);
        List<Row> rows = new ArrayList<>();
        for (JsonNode array : arrays) {
            ObjectNode object = JSON.createObjectNode();
            for (int i = 0; i < given.size(); i++) {
                object.set(given.get(i), array.get(i));
            }
            rows.add((Row) values.toExternal(format.deserialize(JSON.writeValueAsBytes(object))));
        }
        return rows;
    }

    /**
     * Checks the rows that are left in a table. Columns that it lacks count as NULL, and JSON
     * objects compare parsed, their numbers as spelled.
     */
    public void assertHolds(TestTable actual, JsonNode expected) throws Exception {
        List<Row> written = actual.changelog();
        List<String> fields =
                written.isEmpty() ? names : List.copyOf(written.get(0).getFieldNames(true));
        int[] key = texts(table.get("key")).stream().mapToInt(fields::indexOf).toArray();
        assertThat(actual.rowsByKey(key).stream().map(this::comparable))
                .containsExactlyInAnyOrderElementsOf(
                        rows(names, expected).stream().map(this::comparable).toList());
    }

    private Row comparable(Row row) {
        return Row.of(
                names.stream()
                        .map(
                                name ->
                                        row.getFieldNames(true).contains(name)
                                                ? row.getField(name)
                                                : null)
                        .map(value -> value instanceof String text ? parsedIfObject(text) : value)
                        .toArray());
    }

    private static Object parsedIfObject(String text) {
        try (JsonParser json = JSON.createParser(text)) {
            Object parsed = json.nextToken() == JsonToken.START_OBJECT ? parse(json) : text;
            return json.nextToken() == null ? parsed : text;
        } catch (IOException notJson) {
            return text;
        }
    }

    private static Object parse(JsonParser json) throws IOException {
        if (json.hasToken(JsonToken.START_OBJECT)) {
            Map<String, Object> members = new TreeMap<>();
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                members.put(name, parse(json));
            }
            return members;
        }
        if (json.hasToken(JsonToken.START_ARRAY)) {
            List<Object> elements = new ArrayList<>();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                elements.add(parse(json));
            }
            return elements;
        }
        return json.hasToken(JsonToken.VALUE_STRING) ? '"' + json.getText() + '"' : json.getText();
    }
}
