package io.flinkmerge.internal.json;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

import java.util.List;

import static io.flinkmerge.internal.json.Stored.utf8;

@PropertyDefaults(tries = 400, edgeCases = EdgeCasesMode.NONE)
class JsonMergerPropertyTest {
    /** Few keys, most in several spellings, so that members meet often. */
    private static final String KEYS =
            """
            a \\u0061 b é \\u00e9 \\u00E9 😀 \\uD83D\\ude00 \\ud83d \\uD83D \\uDE00\\uD83D \\" \\u0022 \
            \\\\ \\u005c / \\/ \\n \\u000A \\u0000 },{ a_longer_key_1 a_longer_key_2 \\\\u0061\
            """;

    private static final String SCALARS =
            """
            null null null true false 0 -0 1.500 1E400 -2e-3 12345678901234567890123 "" "null" "}" \
            "]," "\\\\" "\\"" "日本語" "\\u0041\\/" "\\udead" "sixteen_bytes_or_more\\\\\\"{"\
            """;

    @Property(seed = "1")
    void aChainOfPatchesMatchesTheTree(@ForAll Mode mode, @ForAll("chains") List<String> patches) {
        TreeComparison comparison = new TreeComparison(mode);
        patches.forEach(patch -> comparison.apply(utf8(patch)));
    }

    @Property(seed = "2")
    void patchesOverLoadedTextMatchTheTree(
            @ForAll Mode mode,
            @ForAll("objects") String text,
            @ForAll("chains") List<String> patches) {
        TreeComparison comparison = new TreeComparison(mode);
        comparison.load(utf8("\uFEFF" + text));
        patches.forEach(patch -> comparison.apply(utf8(patch)));
    }

    @Property(seed = "3", tries = 2_000)
    void damagedTextIsAcceptedOnlyIfTheTreeAcceptsIt(
            @ForAll Mode mode,
            @ForAll("objects") String text,
            @ForAll @IntRange(max = 10_000) int position,
            @ForAll("damage") byte damage) {
        byte[] damaged = utf8(text);
        damaged[position % damaged.length] = damage;

        TreeComparison comparison = new TreeComparison(mode);
        comparison.load(utf8(text));
        comparison.apply(damaged);
        comparison.apply(utf8(text));
    }

    @Property(seed = "4", tries = 30)
    void nestingAroundTheLimitMatchesTheTree(
            @ForAll Mode mode,
            @ForAll @IntRange(min = 995, max = 1_000) int levels,
            @ForAll("chains") List<String> patches) {
        TreeComparison comparison = new TreeComparison(mode);
        for (String patch : patches) {
            comparison.apply(utf8("{\"a\":".repeat(levels) + patch + "}".repeat(levels)));
        }
    }

    @Property(seed = "5", tries = 30)
    void documentsAroundTheWideIndexLimitMatchTheTree(
            @ForAll Mode mode,
            @ForAll @IntRange(min = 65_300, max = 65_530) int padding,
            @ForAll("chains") List<String> patches) {
        TreeComparison comparison = new TreeComparison(mode);
        comparison.load(utf8("{\"padding\":[\"" + "x".repeat(padding) + "\"]}"));
        patches.forEach(patch -> comparison.apply(utf8(patch)));
    }

    /** Such objects are searched by their bytes, so keys and strings imitate the punctuation. */
    @Property(seed = "6")
    void longObjectsWithoutContainersMatchTheTree(
            @ForAll Mode mode, @ForAll("flatChains") List<String> patches, @ForAll boolean nested) {
        TreeComparison comparison = new TreeComparison(mode);
        String form = nested ? "{\"in\":%s,\"a\":[]}" : "%s";
        comparison.load(utf8(form.formatted("{\"padding\":\"" + "ab".repeat(600) + "\"}")));
        patches.forEach(patch -> comparison.apply(utf8(form.formatted(patch))));
    }

    @Provide
    Arbitrary<List<String>> flatChains() {
        Arbitrary<String> strings =
                Arbitraries.of("a", "b", ",", ":", "{", "}", "\\\"", "\\\\", "é")
                        .list()
                        .ofMaxSize(2)
                        .map(parts -> '"' + String.join("", parts) + '"');
        return Combinators.combine(strings, Arbitraries.oneOf(strings, Arbitraries.of("null", "1")))
                .as((key, value) -> key + ":" + value)
                .list()
                .ofMaxSize(5)
                .map(members -> "{" + String.join(",", members) + "}")
                .list()
                .ofSize(30);
    }

    @Provide
    Arbitrary<List<String>> chains() {
        return objects().list().ofMinSize(2).ofMaxSize(6);
    }

    @Provide
    Arbitrary<String> objects() {
        return Arbitraries.oneOf(
                objectsOf(values(3), 4),
                objectsOf(values(1), 24),
                objectsOf(objectsOf(values(0), 24), 3));
    }

    @Provide
    Arbitrary<Byte> damage() {
        return Arbitraries.oneOf(
                Arbitraries.bytes(),
                Arbitraries.of("{}[]\",:\\ 0-.eud".toCharArray()).map(c -> (byte) (char) c));
    }

    private static Arbitrary<String> values(int depth) {
        Arbitrary<String> scalars = padded(Arbitraries.of(List.of(SCALARS.split(" "))));
        if (depth == 0) {
            return scalars;
        }
        Arbitrary<String> inner = values(depth - 1);
        Arbitrary<String> arrays =
                padded(inner.list().ofMaxSize(2).map(items -> "[" + String.join(",", items) + "]"));
        return Arbitraries.oneOf(scalars, arrays, objectsOf(inner, 2), objectsOf(inner, 4));
    }

    private static Arbitrary<String> objectsOf(Arbitrary<String> values, int maxSize) {
        Arbitrary<String> keys =
                Arbitraries.oneOf(Arbitraries.of("a", "b", ""), Arbitraries.of(KEYS.split(" ")));
        return padded(
                Combinators.combine(padded(keys.map(key -> '"' + key + '"')), values)
                        .as((key, value) -> key + ":" + value)
                        .list()
                        .ofMaxSize(maxSize)
                        .map(members -> "{" + String.join(",", members) + "}"));
    }

    private static Arbitrary<String> padded(Arbitrary<String> tokens) {
        Arbitrary<String> space =
                Arbitraries.oneOf(Arbitraries.just(""), Arbitraries.of(" ", "\t", "\r\n "));
        return Combinators.combine(space, tokens, space)
                .as((left, token, right) -> left + token + right);
    }
}
