package io.flinkmerge.benchmarks.jmh;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellCodec;
import io.flinkmerge.internal.cell.CellWriter;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.cell.Variants;
import io.flinkmerge.internal.strategy.ColumnMerger;
import io.flinkmerge.internal.strategy.ColumnSlot;
import io.flinkmerge.internal.strategy.CountOf;
import io.flinkmerge.internal.strategy.IdSet;
import io.flinkmerge.internal.strategy.Strategy;
import io.flinkmerge.internal.strategy.StrategyCatalog;
import io.flinkmerge.internal.types.ExternalValues;
import io.flinkmerge.internal.types.StoredTypes;
import io.flinkmerge.strategy.JsonMode;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;
import org.apache.flink.types.Row;
import org.apache.flink.util.function.FunctionWithException;

import org.apache.datasketches.hll.HllSketch;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

/**
 * Changes one entry of a value that has 100,000, or adds an id to a million, beside a plain copy of
 * its row.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first.
public class LargeValueBenchmark {

    private static final int ENTRIES = 100_000;
    private static final int IDS = 1_000_000;
    private static final int UPDATES = 64;
    private static final int VALUE = 0;
    private static final int INDEX = 1;
    private static final int COUNT = 2;
    private static final String ROWS = "ARRAY<ROW<id INT, note STRING>>";
    private static final ClassLoader CLASS_LOADER = LargeValueBenchmark.class.getClassLoader();

    @Param({
        "JSON text",
        "MAP",
        "json-patch",
        "mongodb",
        "VARIANT",
        "json-patch on VARIANT",
        "APPEND of rows",
        "UNION of rows",
        "UNION of numbers",
        "MERGE_BY on rows",
        "MERGE_BY on text",
        "MERGE_BY in a document",
        "BITMAP of close ids",
        "BITMAP of scattered ids",
        "BITMAP of 64-bit ids",
        "HLL"
    })
    public String scenario = "";

    private final RowEditor editor = new RowEditor(COUNT + 1);
    private final Cell[] updates = new Cell[UPDATES];
    private ColumnMerger merger;
    private byte[] row;
    private int next;

    /** Makes a value from some of the entries, which hold a text. */
    private interface Shape {
        Object of(IntStream entries, String text);
    }

    @Setup
    public void load() throws Exception {
        Shape object = (entries, text) -> json(entries, "{", "'key%d':'" + text + "'", "}");
        Shape rows = (entries, text) -> entries.mapToObj(i -> Row.of(i, text)).toArray(Row[]::new);
        switch (scenario) {
            case "JSON text" -> load("MERGE_JSON", "STRING", object, object);
            case "VARIANT" -> load("MERGE_JSON", "VARIANT", object, object);
            case "json-patch on VARIANT" ->
                    load("MERGE_JSON(json-patch)", "VARIANT", object, this::patch);
            case "MAP" -> load("MERGE_JSON", "MAP<STRING, STRING>", this::map, this::map);
            case "json-patch" -> load("MERGE_JSON(json-patch)", "STRING", object, this::patch);
            case "mongodb" -> load("MERGE_JSON(mongodb)", "STRING", this::change, this::change);
            case "APPEND of rows" -> load("APPEND", ROWS, rows, rows);
            case "UNION of rows" -> load("UNION", ROWS, rows, rows);
            case "UNION of numbers" -> load("UNION", "ARRAY<INT>", this::numbers, this::numbers);
            case "MERGE_BY on rows" -> load("MERGE_BY(id)", ROWS, rows, rows);
            case "MERGE_BY on text" -> load("MERGE_BY(id)", "STRING", this::list, this::list);
            case "MERGE_BY in a document" -> {
                Shape document = (entries, text) -> "{\"list\":" + list(entries, text) + "}";
                load("MERGE_JSON($.list = MERGE_BY(id))", "STRING", document, document);
            }
            case "BITMAP of close ids" ->
                    loadIds("BITMAP", 100L * IDS, LargeValueBenchmark::bitmap);
            case "BITMAP of scattered ids" ->
                    loadIds("BITMAP", 1L << 32, LargeValueBenchmark::bitmap);
            case "BITMAP of 64-bit ids" ->
                    loadIds("BITMAP(bits = 64)", 1L << 40, LargeValueBenchmark::bitmap64);
            case "HLL" -> loadIds("HLL", Long.MAX_VALUE, LargeValueBenchmark::sketch);
            default -> throw new IllegalArgumentException(scenario);
        }
    }

    @Benchmark
    public byte[] merge() throws Exception {
        next = (next + 1) % UPDATES;
        return apply(updates[next]);
    }

    @Benchmark
    public byte[] copy() {
        return Arrays.copyOf(row, row.length);
    }

    private void load(String strategy, String typeName, Shape first, Shape update)
            throws Exception {
        LogicalType type = LogicalTypeParser.parse(typeName, CLASS_LOADER);
        start(strategy, type);
        row = apply(cell(type, first.of(IntStream.range(0, ENTRIES), "a stored text")));
        // A second value, after which every strategy has the form that it keeps.
        row = apply(cell(type, update.of(IntStream.of(0), "a later text")));
        Random random = new Random(1);
        for (int i = 0; i < UPDATES; i++) {
            updates[i] = cell(type, update.of(random.ints(1, 1, ENTRIES), "a new text"));
            if (Arrays.equals(apply(updates[i]), row)) {
                throw new IllegalStateException("Update " + i + " changes nothing.");
            }
        }
    }

    private Strategy start(String text, LogicalType type) {
        MergeStrategy chosen = StrategyCatalog.parse(scenario, text, CLASS_LOADER);
        Strategy strategy = StrategyCatalog.resolve(scenario, chosen, JsonMode.APPEND);
        merger =
                strategy.merger(
                        new ColumnSlot(VALUE, INDEX, type, type, Integer.MAX_VALUE, CLASS_LOADER));
        CellWriter empty = new CellWriter();
        IntStream.rangeClosed(VALUE, COUNT).forEach(cell -> empty.writeNull());
        row = empty.toByteArray();
        return strategy;
    }

    private byte[] apply(Cell update) throws Exception {
        merger.merge(update, editor.edit(row));
        return editor.build();
    }

    /** The row's last cell shows the count, and every update changes the value. */
    private void loadIds(
            String strategy,
            long bound,
            FunctionWithException<LongStream, byte[], IOException> bytes)
            throws Exception {
        IdSet set = (IdSet) start(strategy, DataTypes.BYTES().getLogicalType());
        editor.compute(COUNT, VALUE, edit -> CountOf.count(set, edit, VALUE, INDEX));
        Random random = new Random(1);
        row = apply(Cell.of(bytes.apply(random.longs(IDS, 0, bound))));
        for (int i = 0; i < UPDATES; i += Arrays.equals(apply(updates[i]), row) ? 0 : 1) {
            updates[i] = Cell.of(bytes.apply(random.longs(1, 0, bound)));
        }
    }

    private static byte[] bitmap(LongStream ids) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        RoaringBitmap.bitmapOfUnordered(ids.mapToInt(id -> (int) id).toArray())
                .serialize(new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    private static byte[] bitmap64(LongStream ids) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Roaring64NavigableMap.bitmapOf(ids.sorted().toArray())
                .serializePortable(new DataOutputStream(bytes));
        return bytes.toByteArray();
    }

    private static byte[] sketch(LongStream ids) {
        HllSketch sketch = new HllSketch();
        ids.forEach(sketch::update);
        return sketch.toCompactByteArray();
    }

    private static Cell cell(LogicalType type, Object value) throws IOException {
        if (StoredTypes.isVariant(type)) {
            return Variants.fromText(Cell.of(value.toString().getBytes(UTF_8)));
        }
        DataType external = DataTypes.of(type);
        return CellCodec.of(type)
                .toCell(new ExternalValues(external, CLASS_LOADER).toInternal(value));
    }

    private Object map(IntStream entries, String text) {
        return entries.boxed().collect(Collectors.toMap(i -> "key" + i, i -> text));
    }

    /** Each text gives other numbers. */
    private Object numbers(IntStream entries, String text) {
        return entries.mapToObj(i -> 100 * i + text.length()).toArray(Integer[]::new);
    }

    private Object list(IntStream entries, String text) {
        return json(entries, "[", "{'id':%d,'note':'" + text + "'}", "]");
    }

    private Object patch(IntStream entries, String text) {
        return json(entries, "[", "{'op':'replace','path':'/key%d','value':'" + text + "'}", "]");
    }

    private Object change(IntStream entries, String text) {
        String member = "'key%d':'" + text + "'";
        return json(entries, "{'updateDescription':{'updatedFields':{", member, "}}}");
    }

    private static String json(IntStream entries, String prefix, String each, String suffix) {
        return entries.mapToObj(each::formatted)
                .collect(joining(",", prefix, suffix))
                .replace('\'', '"');
    }
}
