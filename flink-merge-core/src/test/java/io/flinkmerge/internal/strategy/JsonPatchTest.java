package io.flinkmerge.internal.strategy;

import io.flinkmerge.strategy.MergeStrategy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

import static io.flinkmerge.rejects.RejectReason.INVALID_JSON;
import static io.flinkmerge.rejects.RejectReason.PATCH_FAILED;
import static org.assertj.core.api.Assertions.assertThat;

class JsonPatchTest {

    private static final String START = "{'a':{'b':1},'l':[1,[2],{'c':3}],'~/':0}";

    private final MergedValue document = new MergedValue("MERGE_JSON(json-patch)", "STRING");

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            textBlock =
                    """
                    {'op':'add','path':'/a/','value':null}      | {'a':{'b':1,'':null},'l':[1,[2],{'c':3}],'~/':0}
                    {'op':'add','path':'/l/3','value':1.50}     | {'a':{'b':1},'l':[1,[2],{'c':3},1.50],'~/':0}
                    {'op':'add','path':'/l/1/-','value':[ ]}    | {'a':{'b':1},'l':[1,[2,[]],{'c':3}],'~/':0}
                    {'op':'remove','path':'/~0~1','other':1}    | {'a':{'b':1},'l':[1,[2],{'c':3}]}
                    {'op':'replace','path':'/a','value':{'x':1,'\\u0078':{}}} | {'a':{'x':{}},'l':[1,[2],{'c':3}],'~/':0}
                    {'op':'replace','path':'','value':'text'}   | 'text'
                    {'op':'move','from':'/l/0','path':'/l/2'}   | {'a':{'b':1},'l':[[2],{'c':3},1],'~/':0}
                    {'op':'move','from':'/l/2','path':'/a/b'}   | {'a':{'b':{'c':3}},'l':[1,[2]],'~/':0}
                    {'op':'move','from':'/a','path':''}         | {'b':1}
                    {'op':'move','from':'/a','path':'/a'}       | {'a':{'b':1},'l':[1,[2],{'c':3}],'~/':0}
                    {'op':'copy','from':'/a','path':'/a/b'}     | {'a':{'b':{'b':1}},'l':[1,[2],{'c':3}],'~/':0}
                    {'op':'test','path':'/l','value':[10e-1,[2.0],{'\\u0063':3}]} | {'a':{'b':1},'l':[1,[2],{'c':3}],'~/':0}
                    """)
    void appliesAnOperation(String operation, String expected) throws Exception {
        assertThat(document.json(START, "[" + operation + "]").text()).isEqualTo(expected);
        assertThat(document.reasons()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "7",
                "{'path':'/a'}",
                "{'op':'ADD','path':'/a','value':1}",
                "{'op':'add','path':'/a'}",
                "{'op':'add','path':null,'value':1}",
                "{'op':'add','path':'a','value':1}",
                "{'op':'add','path':'/~2','value':1}",
                "{'op':'add','path':'/a','value':1,'op':'remove'}",
                "{'op':'add','path':'/x/y','value':1}",
                "{'op':'add','path':'/a/b/c','value':1}",
                "{'op':'add','path':'/l/4','value':1}",
                "{'op':'add','path':'/l/01','value':1}",
                "{'op':'add','path':'/l/-1','value':1}",
                "{'op':'add','path':'/l/2000000000','value':1}",
                "{'op':'add','path':'/l/99999999999999999999','value':1}",
                "{'op':'remove','path':'/l/-'}",
                "{'op':'remove','path':''}",
                "{'op':'replace','path':'/x','value':1}",
                "{'op':'replace','path':'/l/3','value':1}",
                "{'op':'move','from':'/a','path':'/a/b'}",
                "{'op':'move','from':'/x','path':'/x'}",
                "{'op':'copy','path':'/x'}",
                "{'op':'test','path':'/a/b','value':'1'}",
                "{'op':'test','path':'/x','value':null}"
            })
    void aBadOperationUndoesTheWholePatch(String operation) throws Exception {
        document.json(START, "[{'op':'add','path':'/new','value':1}," + operation + "]");

        assertThat(document.text()).isEqualTo(START);
        assertThat(document.reasons()).containsExactly(PATCH_FAILED);
        assertThat(document.lastProblem()).startsWith("operation 2: ");
    }

    @Test
    void startsFromAnEmptyObjectAndStoresNothingElse() throws Exception {
        assertThat(document.json("[", "5", "[{'op':'remove','path':'/a'}]").text()).isNull();
        assertThat(document.reasons()).containsExactly(INVALID_JSON, INVALID_JSON, PATCH_FAILED);
        assertThat(document.json("\uFEFF [{'op':'add','path':'/a','value':1}]\r\n").text())
                .isEqualTo("{'a':1}");
    }

    @Test
    void patchesPreloadedTextOnlyIfItIsJson() throws Exception {
        String patch = "[{'op':'add','path':'/a/c','value':2}]";

        assertThat(document.preload("{ \"a\": 0, \"a\": {\"b\" : 1} }").json(patch).text())
                .isEqualTo("{'a':{'b':1,'c':2}}");
        assertThat(document.preload("plain").json(patch).text()).isEqualTo("plain");
        assertThat(document.reasons()).containsExactly(PATCH_FAILED);
        assertThat(document.json("{'z':1}").text()).isEqualTo("{'z':1}");
    }

    @Test
    void anotherModeGoesOnFromWhatAPatchLeft() throws Exception {
        document.json("[{'op':'add','path':'','value':[{}]}]").switchTo(MergeStrategy.mergeJson());

        assertThat(document.json("{broken", "{'a':{}}", "{'a':{'b':1}}").text())
                .isEqualTo("{'a':{'b':1}}");
    }

    @Test
    void refusesCopiesThatDoubleTheDocumentPastItsLimit() throws Exception {
        String doubling = ",{'op':'copy','from':'/l','path':'/l/-'}".repeat(60);

        assertThat(document.json(START, "[" + doubling.substring(1) + "]").text()).isEqualTo(START);
        assertThat(document.lastProblem()).contains("merge.max-row-size");
    }

    @ParameterizedTest
    @ValueSource(strings = {"move", "copy"})
    void nestsUpToTheLimitAndNoDeeper(String op) throws Exception {
        String deep = "{'k':[".repeat(499) + "]}".repeat(499);
        document.json("{'a':" + deep + ",'b':{'c':{}}}");

        document.json("[{'op':'" + op + "','from':'/a','path':'/b/c/d'}]");
        assertThat(document.lastProblem()).contains("1000 levels");
        document.json("[{'op':'" + op + "','from':'/a','path':'/b/c'}]");
        assertThat(document.text()).endsWith("'b':{'c':" + deep + "}}");
    }

    @Test
    void followsAPathThroughManyArrays() throws Exception {
        String inner = "[0,".repeat(900) + "%s" + "]".repeat(900);
        document.json("{'a':" + inner.formatted(1) + "}");

        document.json("[{'op':'replace','path':'/a" + "/1".repeat(900) + "','value':2}]");

        assertThat(document.text()).isEqualTo("{'a':" + inner.formatted(2) + "}");
    }

    @Test
    void editsALongArrayAsAListWould() throws Exception {
        Random random = new Random(1);
        List<Integer> expected = new ArrayList<>(IntStream.range(0, 20_000).boxed().toList());
        document.json("{'l':" + expected + "}");
        List<String> operations = new ArrayList<>();
        for (int i = 0; i < 6_000; i++) {
            int at = random.nextInt(random.nextBoolean() ? 300 : i + 1);
            if (i % 7 == 0) {
                operations.add("{'op':'add','path':'/l/-','value':" + i + "}");
                expected.add(i);
            } else if (i % 7 == 1) {
                operations.add("{'op':'move','from':'/l/" + at + "','path':'/l/" + 4 * i + "'}");
                expected.add(4 * i, expected.remove(at));
            } else {
                operations.add("{'op':'add','path':'/l/" + at + "','value':" + i + "}");
                expected.add(at, i);
            }
        }

        assertThat(document.json(operations.toString()).text())
                .isEqualTo("{'l':" + expected.toString().replace(" ", "") + "}");
    }

    @Test
    void aCopyAndItsOriginChangeApart() throws Exception {
        document.json(
                "{'a':{'l':[1]}}",
                "[{'op':'copy','from':'/a','path':'/b'},{'op':'add','path':'/a/l/-','value':2},"
                        + "{'op':'test','path':'/b','value':{'l':[1]}},{'op':'add','path':'/b/c','value':3}]");

        assertThat(document.text()).isEqualTo("{'a':{'l':[1,2]},'b':{'l':[1],'c':3}}");
    }
}
