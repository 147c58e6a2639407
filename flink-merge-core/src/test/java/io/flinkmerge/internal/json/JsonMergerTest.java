package io.flinkmerge.internal.json;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import static io.flinkmerge.internal.json.Stored.utf8;
import static org.assertj.core.api.Assertions.assertThat;

class JsonMergerTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    # stored            | patch               | append                    | override            | merge-patch
                    {"a":1}             | {}                  | {"a":1}                   | {"a":1}             | {"a":1}
                    {"b":1,"a":2}       | {"c":3,"a":4}       | {"b":1,"a":4,"c":3}       | {"b":1,"a":4,"c":3} | {"b":1,"a":4,"c":3}
                    {"s":{"x":1}}       | {"s":{"y":2}}       | {"s":{"x":1,"y":2}}       | {"s":{"y":2}}       | {"s":{"x":1,"y":2}}
                    {"s":{"x":1}}       | {"s":{}}            | {"s":{"x":1}}             | {"s":{}}            | {"s":{"x":1}}
                    {"s":{"x":1}}       | {"s":[{"y":null}]}  | {"s":[{"y":null}]}        | {"s":[{"y":null}]}  | {"s":[{"y":null}]}
                    {"s":[1]}           | {"s":{"y":null}}    | {"s":{"y":null}}          | {"s":{"y":null}}    | {"s":{}}
                    {"a":1,"b":2}       | {"a":null}          | {"a":null,"b":2}          | {"a":null,"b":2}    | {"b":2}
                    {"a":1,"b":2}       | {"b":null}          | {"a":1,"b":null}          | {"a":1,"b":null}    | {"a":1}
                    {"a":{}}            | {"a":null,"b":1}    | {"a":null,"b":1}          | {"a":null,"b":1}    | {"b":1}
                    {"a":null}          | {"b":null}          | {"a":null,"b":null}       | {"a":null,"b":null} | {"a":null}
                    {"a":{"x":1}}       | {"a":2,"a":{"y":3}} | {"a":{"x":1,"y":3}}       | {"a":{"y":3}}       | {"a":{"x":1,"y":3}}
                    {"é":1}             | {"\\u00E9":2}       | {"é":2}                   | {"é":2}             | {"é":2}
                    """)
    void eachModeFollowsItsRules(
            String stored, String patch, String append, String override, String mergePatch) {
        assertThat(merge(JsonMerger.append(), stored, patch)).isEqualTo(append);
        assertThat(merge(JsonMerger.override(), stored, patch)).isEqualTo(override);
        assertThat(merge(JsonMerger.mergePatch(), stored, patch)).isEqualTo(mergePatch);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    { "a" : [ 1 , " x " , { } ] }          | {"a":[1," x ",{}]}
                    {"a":1.500,"b":1E400,"c":-0}           | {"a":1.500,"b":1E400,"c":-0}
                    {"a":"\\u0041\\/\\uDEAD"}              | {"a":"\\u0041\\/\\uDEAD"}
                    {"a":{"x":1},"b":2,"a":{"y":3}}        | {"a":{"y":3},"b":2}
                    {"\\u0041\\/":1}                       | {"A/":1}
                    {"\\u0022\\u005C\\u000A\\u001F":1}     | {"\\"\\\\\\n\\u001f":1}
                    {"\\\\u0041":1}                        | {"\\\\u0041":1}
                    {"\\uD83D\\uDE00":1,"😀":2}            | {"😀":2}
                    {"\\uD83D":1,"\\uDE00\\uD83Dx":2}      | {"\\ud83d":1,"\\ude00\\ud83dx":2}
                    """)
    void loadingNormalisesKeysAndKeepsTheSpellingOfValues(String text, String normal) {
        assertThat(load(text).text()).isEqualTo(normal);
    }

    @Test
    void aByteOrderMarkAndLineEndingsChangeNothing() {
        assertThat(load("\uFEFF\r\n{\r\n\t\"a\": 1\r\n}\r\n").text()).isEqualTo("{\"a\":1}");
    }

    @Test
    void mergePatchDropsNullsFromAFirstPatchButNotFromLoadedText() {
        JsonMerger merger = JsonMerger.mergePatch();
        String text = "{\"a\":null,\"b\":{\"c\":null}}";

        assertThat(Stored.start(merger, utf8(text))).isTrue();
        assertThat(Stored.resultOf(merger).text()).isEqualTo("{\"b\":{}}");
        assertThat(Stored.load(merger, utf8(text))).isTrue();
        assertThat(Stored.resultOf(merger).text()).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    ''                | no JSON object starts at byte 0
                    '  '              | no JSON object starts at byte 2
                    [{}]              | no JSON object starts at byte 0
                    null              | no JSON object starts at byte 0
                    {}{}              | text follows the object at byte 2
                    ' {"a":1} secret' | text follows the object at byte 9
                    {"a":"secret      | the object is cut off at byte 12
                    {"a":{}           | the object is cut off at byte 7
                    {"a":1,}          | malformed JSON at byte 7
                    {"a":01}          | malformed JSON at byte 6
                    {"a":"\\x"}       | malformed JSON at byte 7
                    """)
    void textThatIsNotOneObjectIsRefusedWithItsCause(String text, String problem) {
        JsonMerger merger = JsonMerger.append();
        assertThat(merge(merger, "{}", "{\"before\":1}")).isEqualTo("{\"before\":1}");

        assertThat(load("{}").merge(merger, utf8(text))).isFalse();
        assertThat(merger.problem()).isEqualTo(problem);
        assertThat(merge(merger, "{}", "{\"after\":1}")).isEqualTo("{\"after\":1}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"80", "c3", "c0af", "e080af", "eda080", "f4908080", "f888808080", "ff"})
    void invalidUtf8IsRefusedInKeysAndValues(String hex) {
        JsonMerger merger = JsonMerger.append();
        byte[] damage = HexFormat.of().parseHex(hex);

        assertThat(Stored.load(merger, Stored.join(utf8("{\""), damage, utf8("\":1}")))).isFalse();
        assertThat(merger.problem()).isEqualTo("invalid UTF-8 at byte 2");
        byte[] longStart = utf8("{\"a\":\"" + "é".repeat(5_000));
        assertThat(Stored.load(merger, Stored.join(longStart, damage, utf8("\"}")))).isFalse();
        assertThat(merger.problem()).isEqualTo("invalid UTF-8 at byte 10006");
    }

    @Test
    void anyByteAtAnyPlaceIsJudgedAsJacksonJudgesIt() {
        byte[] text =
                utf8(
                        "{\"key of 2 words\" : [true,false,null,-0.5e+1,10,{}],"
                                + "\"\\ud83dé\":\"\\n\"}");
        for (int place = 0; place < text.length; place++) {
            new TreeComparison(Mode.APPEND).load(Arrays.copyOf(text, place));
            for (int value = 0; value <= 0xFF; value++) {
                byte[] changed = text.clone();
                changed[place] = (byte) value;
                new TreeComparison(Mode.APPEND).load(changed);
            }
        }
    }

    @Test
    void otherEncodingsAreNotGuessed() {
        assertThat(Stored.load(JsonMerger.append(), "{}".getBytes(StandardCharsets.UTF_16LE)))
                .isFalse();
    }

    @Test
    void theIndexHasItsDocumentedFormat() {
        assertThat(load("{\"a\":{\"b\":[{}],\"c\":{}},\"d\":[]}").index())
                .asHexString()
                .isEqualTo("11000200" + "04000000" + "02000000" + "02000000");
    }

    @Test
    void theIndexWidensAt65536BytesAndNarrowsAgain() {
        JsonMerger merger = JsonMerger.mergePatch();
        Stored narrow = load("{\"a\":[],\"b\":\"" + "x".repeat(65_520) + "\"}");
        assertThat(narrow.document()).hasSize(65_535);
        assertThat(narrow.index()).asHexString().isEqualTo("02000000");

        assertThat(narrow.merge(merger, utf8("{\"a\":[1]}"))).isTrue();
        Stored wide = Stored.resultOf(merger);
        assertThat(wide.index()).asHexString().isEqualTo("0300000000000000");

        assertThat(wide.merge(merger, utf8("{\"b\":null}"))).isTrue();
        assertThat(Stored.resultOf(merger).index()).asHexString().isEqualTo("03000000");
    }

    @Test
    void aThousandLevelsMergeOnAOneMegabyteStack() throws Exception {
        FutureTask<String> task =
                new FutureTask<>(
                        () ->
                                merge(
                                        JsonMerger.append(),
                                        nest(999, "{\"x\":1}"),
                                        nest(999, "{\"y\":2}")));
        new Thread(null, task, "small stack", 1 << 20).start();

        assertThat(task.get()).isEqualTo(nest(999, "{\"x\":1,\"y\":2}"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1_000, 100_000})
    void deeperNestingIsRefused(int levels) {
        JsonMerger merger = JsonMerger.append();

        assertThat(Stored.load(merger, utf8(nest(levels, "[]")))).isFalse();
        assertThat(merger.problem()).startsWith("nesting exceeds 1000 levels at byte 50");
    }

    @Test
    void keysNumbersAndStringsHaveNoLengthLimit() {
        String text =
                "{\"%s\":%s,\"s\":\"%s\"}"
                        .formatted(
                                "k".repeat(100_000), "9".repeat(100_000), "s".repeat(21_000_000));

        assertThat(load(text).text().equals(text)).isTrue();
    }

    @Test
    void aMillionKeysMergeIntoAMillionKeys() {
        int keys = 1_000_000;
        String stored = object(keys, i -> "\"" + i + "\":0");
        String patch = object(keys, i -> "\"" + (keys - i) + "\":1");
        String expected = object(keys + 1, i -> "\"" + i + "\":" + Math.min(i, 1));

        assertThat(merge(JsonMerger.append(), stored, patch).equals(expected)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"Aa, BB", "Ab, BA"})
    void keysThatCollideInAHashStayDistinct(String zero, String one) {
        IntFunction<String> key =
                i -> Integer.toBinaryString(1 << 15 | i).replace("0", zero).replace("1", one);
        String stored = object(1 << 15, i -> "\"" + key.apply(i) + "\":0");
        String patch = object(1 << 15, i -> "\"" + key.apply(i) + "\":" + i);

        assertThat(merge(JsonMerger.append(), stored, patch).equals(patch)).isTrue();
    }

    @Test
    void buffersShrinkAfterAHugeDocument() {
        JsonMerger merger = JsonMerger.append();
        assertThat(Stored.load(merger, utf8(object(100_000, i -> "\"" + i + "\":{}")))).isTrue();
        assertThat(merger.index().length).isGreaterThan(500_000);

        assertThat(Stored.load(merger, utf8("{\"a\":{}}"))).isTrue();
        assertThat(merger.document().length).isLessThan(100);
        assertThat(merger.index().length).isLessThan(100);
    }

    private static Stored load(String text) {
        JsonMerger merger = JsonMerger.append();
        assertThat(Stored.load(merger, utf8(text))).isTrue();
        return Stored.resultOf(merger);
    }

    private static String merge(JsonMerger merger, String stored, String patch) {
        assertThat(load(stored).merge(merger, utf8(patch))).isTrue();
        return Stored.resultOf(merger).text();
    }

    private static String nest(int levels, String innermost) {
        return "{\"a\":".repeat(levels) + innermost + "}".repeat(levels);
    }

    private static String object(int size, IntFunction<String> member) {
        return IntStream.range(0, size).mapToObj(member).collect(Collectors.joining(",", "{", "}"));
    }
}
