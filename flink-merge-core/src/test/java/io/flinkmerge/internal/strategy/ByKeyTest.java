package io.flinkmerge.internal.strategy;

import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.types.Row;

import com.fasterxml.jackson.databind.ObjectMapper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.flinkmerge.rejects.RejectReason.INVALID_JSON;
import static io.flinkmerge.rejects.RejectReason.MERGE_FAILED;
import static org.assertj.core.api.Assertions.assertThat;

class ByKeyTest {

    private static final List<String> FIELDS = List.of("id", "part", "v", "w", "gone");
    private static final String ROWS = "ARRAY<ROW<id INT, part INT, v INT, w INT, gone BOOLEAN>>";
    private static final ObjectMapper JSON = new ObjectMapper();

    /** All three forms against a linked map, which keeps places as the strategies must. */
    @ParameterizedTest
    @CsvSource({"true, 1, 1000", "false, 1, 3", "true, 2, 4", "false, 2, 1000"})
    void everyFormAgreesWithALinkedMap(boolean merges, int keyFields, int limit) throws Exception {
        String[] key = FIELDS.subList(0, keyFields).toArray(String[]::new);
        MergeStrategy strategy =
                (merges ? MergeStrategy.mergeBy(key) : MergeStrategy.upsertBy(key))
                        .withDeleteField("gone")
                        .withLimit(limit);
        MergedValue rows = new MergedValue(strategy, ROWS);
        MergedValue text = new MergedValue(strategy, "STRING");
        MergedValue nested =
                new MergedValue(MergeStrategy.mergeJson().withArray("$.a.b", strategy), "STRING");
        Map<List<Object>, Map<String, Object>> model = new LinkedHashMap<>();
        Random random = new Random(limit);
        int reports = 0;
        for (int event = 0; event < 300; event++) {
            List<Map<String, Object>> sent =
                    Stream.generate(() -> element(random)).limit(random.nextInt(5)).toList();
            rows.merge(toRows(sent));
            text.merge(JSON.writerWithDefaultPrettyPrinter().writeValueAsString(sent));
            nested.merge(JSON.writeValueAsString(Map.of("a", Map.of("b", sent))));
            reports += apply(sent, key, merges, model) ? 0 : 1;
            while (model.size() > limit) {
                model.remove(model.keySet().iterator().next());
            }

            String expected = JSON.writeValueAsString(model.values()).replace('"', '\'');
            assertThat(rows.value()).isEqualTo(toRows(model.values()));
            assertThat(text.text()).isEqualTo(expected);
            assertThat(nested.text()).isEqualTo("{'a':{'b':" + expected + "}}");
        }
        for (MergedValue form : List.of(rows, text, nested)) {
            assertThat(form.reasons()).hasSize(reports).containsOnly(MERGE_FAILED);
        }
    }

    /** Long arrays have an index. Some elements are too long for its entries. */
    @ParameterizedTest
    @CsvSource({"true, 100000", "false, 300"})
    void aLongArrayAgreesWithALinkedMap(boolean merges, int limit) throws Exception {
        MergeStrategy strategy =
                (merges ? MergeStrategy.mergeBy("id") : MergeStrategy.upsertBy("id"))
                        .withDeleteField("gone")
                        .withLimit(limit);
        MergedValue rows =
                new MergedValue(
                        strategy, "ARRAY<ROW<id INT, part INT, v STRING, w INT, gone BOOLEAN>>");
        MergedValue text = new MergedValue(strategy, "STRING");
        MergedValue nested =
                new MergedValue(MergeStrategy.mergeJson().withArray("$.l", strategy), "STRING");
        Map<List<Object>, Map<String, Object>> model = new LinkedHashMap<>();
        Random random = new Random(limit);
        for (int event = 0; event < 120; event++) {
            List<Map<String, Object>> sent = new ArrayList<>();
            for (int left = event % 40 == 0 ? 400 : random.nextInt(4); left > 0; left--) {
                String value = "x".repeat(random.nextInt(300) == 0 ? 70_000 : random.nextInt(200));
                sent.add(
                        new TreeMap<>(
                                Map.of(
                                        "id",
                                        random.nextInt(600),
                                        "v",
                                        value,
                                        "gone",
                                        random.nextInt(5) == 0)));
            }
            rows.merge(toRows(sent));
            text.merge(JSON.writeValueAsString(sent));
            nested.merge(JSON.writeValueAsString(Map.of("l", sent))).json("{'n':" + event + "}");

            apply(sent, new String[] {"id"}, merges, model);
            while (model.size() > limit) {
                model.remove(model.keySet().iterator().next());
            }
            String expected = JSON.writeValueAsString(model.values()).replace('"', '\'');
            assertThat(rows.value()).isEqualTo(toRows(model.values()));
            assertThat(text.text()).isEqualTo(expected);
            assertThat(nested.text()).isEqualTo("{'l':" + expected + ",'n':" + event + "}");
        }
    }

    @Test
    void theIndexOfALongArrayGoesWithIt() throws Exception {
        MergedValue document = new MergedValue("MERGE_JSON($.l = UPSERT_BY(id))", "STRING");
        String first = longArray("{'id':%d}");
        String second = longArray("{'longer':true,'id':%d}");

        document.json("{'l':" + first + "}", "{'l':[{'id':1}]}", "{'l':7}");
        document.json("{'l':" + second + "}", "{'l':[{'id':900}]}");

        assertThat(document.text())
                .isEqualTo("{'l':" + second.replace("'longer':true,'id':900", "'id':900") + "}");
    }

    private static String longArray(String element) {
        return IntStream.range(0, 1_000)
                .mapToObj(element::formatted)
                .collect(Collectors.joining(",", "[", "]"));
    }

    @Test
    void jsonKeysCompareAsValues() throws Exception {
        MergedValue list = new MergedValue("UPSERT_BY(id)", "STRING");

        list.json(
                "[{'id':10},{'id':'10'},{'id':'é'},{'id':{'x':1,'y':2}},{'id':-0}]",
                "[{'id':1e1},{'\\u0069d':'\\u00e9'},{'id':{'y':2,'x':1}},{'id':5,'id':0}]");

        assertThat(list.text())
                .isEqualTo(
                        "[{'id':1e1},{'id':'10'},{'\\u0069d':'\\u00e9'},{'id':{'y':2,'x':1}},"
                                + "{'id':5,'id':0}]");
    }

    @Test
    void leavesOutWhatHasNoKeyAndAppliesTheRest() throws Exception {
        MergedValue list = new MergedValue("MERGE_BY(id)", "STRING");
        MergedValue rows = new MergedValue("MERGE_BY(id)", "ARRAY<ROW<id INT>>");

        assertThat(list.json("[null,{},7,[{'id':1}],{'id':null},{'id':2}]").text())
                .isEqualTo("[{'id':2}]");
        assertThat(list.lastProblem()).isEqualTo("5 elements lack their key (id)");
        assertThat(rows.merge(new Row[] {null, Row.of(1)}).value())
                .isEqualTo(new Row[] {Row.of(1)});
        assertThat(rows.reasons()).containsExactly(MERGE_FAILED);
    }

    @Test
    void keepsTheArrayOverTextThatIsNone() throws Exception {
        MergedValue list = new MergedValue("UPSERT_BY(id)", "STRING");

        assertThat(list.json("[{'id':1}]", "{'id':2}", "[{'id':2}").text()).isEqualTo("[{'id':1}]");
        assertThat(list.reasons()).containsExactly(INVALID_JSON, INVALID_JSON);
    }

    @Test
    void anArrayFromTheTargetKeepsItsOdditiesUntilTheirKeyIsSent() throws Exception {
        String stored = "[{'id':1,'a':1}, 7, {'id':2}, {'id':1,'b':1}, {'id':2}]";
        MergedValue list =
                new MergedValue("MERGE_BY(id)", "STRING").preload(stored.replace('\'', '"'));

        assertThat(list.json("[{'id':1,'c':1}]").text())
                .isEqualTo("[{'id':1,'a':1,'b':1,'c':1},7,{'id':2},{'id':2}]");
    }

    @Test
    void theDocumentsModeAppliesToElementsAndOtherValuesReplaceTheArray() throws Exception {
        MergedValue document =
                new MergedValue("MERGE_JSON(merge-patch, $.`a.b` = merge_by(id))", "STRING");

        document.json(
                "{'a.b':[{'id':1,'x':{'y':1,'z':1}}],'c':[{'id':1}]}",
                "{'a.b':[{'id':1,'x':{'y':null}}],'c':[{'id':2}]}");
        assertThat(document.text()).isEqualTo("{'a.b':[{'id':1,'x':{'z':1}}],'c':[{'id':2}]}");
        assertThat(document.json("{'a.b':null}", "{'a.b':[{'id':2}]}").text())
                .isEqualTo("{'c':[{'id':2}],'a.b':[{'id':2}]}");
    }

    private static Map<String, Object> element(Random random) {
        Map<String, Object> element = new LinkedHashMap<>();
        for (String field : FIELDS.subList(0, 4)) {
            if (random.nextInt(field.length() > 1 ? 12 : 2) > 0) {
                element.put(field, random.nextInt(field.equals("part") ? 2 : 6));
            }
        }
        if (random.nextInt(3) == 0) {
            element.put("gone", random.nextBoolean());
        }
        return element;
    }

    /** Returns whether every element had its key. */
    private static boolean apply(
            List<Map<String, Object>> sent,
            String[] keyFields,
            boolean merges,
            Map<List<Object>, Map<String, Object>> model) {
        boolean complete = true;
        for (Map<String, Object> element : sent) {
            List<Object> key = Stream.of(keyFields).map(element::get).toList();
            if (key.contains(null)) {
                complete = false;
            } else if (Boolean.TRUE.equals(element.get("gone"))) {
                model.remove(key);
            } else if (merges) {
                model.computeIfAbsent(key, absent -> new LinkedHashMap<>()).putAll(element);
            } else {
                model.put(key, element);
            }
        }
        return complete;
    }

    private static Row[] toRows(Collection<Map<String, Object>> elements) {
        return elements.stream()
                .map(element -> Row.of(FIELDS.stream().map(element::get).toArray()))
                .toArray(Row[]::new);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {"MERGE_BY(id) | %s", "MERGE_JSON($.l = MERGE_BY(id)) | {'l':%s}"})
    void refusesRepeatsThatRewriteALargeElementWithoutEnd(String strategy, String form)
            throws Exception {
        String stored = form.formatted("[{'id':1,'text':'" + "x".repeat(1 << 20) + "'}]");
        String repeats = form.formatted("[" + "{'id':1,'n':1},".repeat(100_000) + "{'id':2}]");
        MergedValue column = new MergedValue(strategy, "STRING").json(stored, repeats);

        assertThat(column.text()).isEqualTo(stored);
        assertThat(column.reasons()).containsExactly(MERGE_FAILED);
    }
}
