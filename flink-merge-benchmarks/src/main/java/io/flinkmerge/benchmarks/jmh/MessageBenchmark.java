package io.flinkmerge.benchmarks.jmh;

import io.flinkmerge.format.Envelope;
import io.flinkmerge.format.MergeJsonDeserializationSchema;
import io.flinkmerge.internal.types.ExternalValues;

import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonParserRowDataDeserializationSchema;
import org.apache.flink.formats.json.debezium.DebeziumJsonDeserializationSchema;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.DataTypes.Field;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.util.Collector;

import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Reads one message into a row, beside Flink's {@code json} and {@code debezium-json} formats. Only
 * {@code merge-json} also lists the supplied columns.
 */
@State(Scope.Thread)
public class MessageBenchmark {
    private static final int MESSAGES = 1024;
    private static final int COLUMNS = 20;

    @Param({"sparse", "whole row", "times and decimals", "document", "Debezium"})
    public String scenario = "";

    private final Random random = new Random(1);
    private final byte[][] messages = new byte[MESSAGES][];
    private final List<RowData> rows = new ArrayList<>();
    private final Collector<RowData> collector = new ListCollector<>(rows);
    private final List<Field> columns = new ArrayList<>();
    private @Nullable DeserializationSchema<RowData> mergeJson;
    private @Nullable DeserializationSchema<RowData> flinkJson;
    private int next;

    @Setup
    public void generateAndCompare() throws Exception {
        boolean debezium = scenario.equals("Debezium");
        List<DataType> types = types();
        for (int i = 0; i < COLUMNS; i++) {
            columns.add(DataTypes.FIELD("column_" + i, types.get(i % types.size())));
        }
        Arrays.setAll(messages, i -> (debezium ? change(row()) : row()).getBytes(UTF_8));

        DataType plain = DataTypes.ROW(columns);
        List<Field> all = new ArrayList<>(columns);
        all.add(DataTypes.FIELD("merge_supplied", DataTypes.ARRAY(DataTypes.STRING())));
        all.add(DataTypes.FIELD("merge_error", DataTypes.STRING()));
        mergeJson =
                MergeJsonDeserializationSchema.builder(DataTypes.ROW(all))
                        .envelope(debezium ? Envelope.DEBEZIUM : Envelope.NONE)
                        .build();

        RowType rowType = (RowType) plain.getLogicalType();
        TypeInformation<RowData> produced = ExternalValues.rowDataInformation(rowType);
        flinkJson =
                debezium
                        ? new DebeziumJsonDeserializationSchema(
                                plain, List.of(), produced, false, false, TimestampFormat.ISO_8601)
                        : new JsonParserRowDataDeserializationSchema(
                                rowType, produced, false, false, TimestampFormat.ISO_8601);
        flinkJson.open(null);
        compare();
    }

    @Benchmark
    public RowData merge() throws IOException {
        return read(mergeJson, advance());
    }

    @Benchmark
    public RowData json() throws IOException {
        return read(flinkJson, advance());
    }

    private byte[] advance() {
        next = (next + 1) % MESSAGES;
        return messages[next];
    }

    private RowData read(@Nullable DeserializationSchema<RowData> format, byte[] message)
            throws IOException {
        rows.clear();
        Objects.requireNonNull(format).deserialize(message, collector);
        return rows.get(0);
    }

    private void compare() throws IOException {
        for (byte[] message : messages) {
            GenericRowData ours = (GenericRowData) read(mergeJson, message);
            GenericRowData theirs = (GenericRowData) read(flinkJson, message);
            for (int i = 0; i < COLUMNS; i++) {
                if (!Objects.equals(ours.getField(i), theirs.getField(i))) {
                    throw new IllegalStateException(
                            "The formats disagree: " + ours + ", " + theirs);
                }
            }
        }
    }

    private List<DataType> types() {
        return scenario.equals("times and decimals")
                ? List.of(
                        DataTypes.BIGINT(),
                        DataTypes.STRING(),
                        DataTypes.TIMESTAMP_LTZ(3),
                        DataTypes.DECIMAL(12, 2))
                : List.of(
                        DataTypes.BIGINT(),
                        DataTypes.STRING(),
                        DataTypes.DOUBLE(),
                        DataTypes.BOOLEAN());
    }

    /** The key and all other columns, or about three of them, or a document of 500 bytes. */
    private String row() {
        List<String> fields = new ArrayList<>();
        for (int i = 0; i < COLUMNS; i++) {
            Field column = columns.get(i);
            boolean sparse = scenario.equals("sparse") || scenario.equals("document");
            if (i == 1 && scenario.equals("document")) {
                fields.add('"' + column.getName() + "\":" + document());
            } else if (i == 0 || !sparse || random.nextInt(6) == 0) {
                fields.add('"' + column.getName() + "\":" + value(column.getDataType()));
            }
        }
        return "{" + String.join(",", fields) + "}";
    }

    private String value(DataType type) {
        return switch (type.getLogicalType().getTypeRoot()) {
            case BIGINT -> Integer.toString(random.nextInt(1_000_000_000));
            case BOOLEAN -> Boolean.toString(random.nextBoolean());
            case DOUBLE, DECIMAL -> BigDecimal.valueOf(random.nextInt(1_000_000), 2).toString();
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    "\"" + Instant.ofEpochMilli(1_750_000_000_000L + random.nextInt()) + '"';
            default -> '"' + Long.toString(random.nextLong(Long.MAX_VALUE), 36) + '"';
        };
    }

    private String document() {
        return IntStream.range(0, 10)
                .mapToObj(
                        i ->
                                "\"part_"
                                        + i
                                        + "\":{\"count\":"
                                        + value(DataTypes.BIGINT())
                                        + ",\"name\":"
                                        + value(DataTypes.STRING())
                                        + "}")
                .collect(Collectors.joining(",", "{", "}"));
    }

    private String change(String row) {
        return "{\"before\":null,\"after\":"
                + row
                + ",\"source\":{\"connector\":\"postgresql\",\"db\":\"shop\",\"table\":\"users\",\"lsn\":"
                + value(DataTypes.BIGINT())
                + "},\"op\":\"c\",\"ts_ms\":1750000000000}";
    }
}
