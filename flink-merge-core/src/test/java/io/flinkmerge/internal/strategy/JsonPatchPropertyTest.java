package io.flinkmerge.internal.strategy;

import org.apache.flink.types.variant.BinaryVariantInternalBuilder;
import org.apache.flink.types.variant.Variant;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.json.JsonStructure;
import jakarta.json.spi.JsonProvider;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/** Compares json-patch with Eclipse Parsson's JSON Patch, on seeded chains of patches. */
class JsonPatchPropertyTest {

    private static final JsonProvider PARSSON = JsonProvider.provider();
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final List<String> KEYS =
            List.of("a", "b", "c", "0", "x/y", "m~n", "é\"", "d", "e");
    private static final List<String> OPS =
            List.of("add", "add", "add", "remove", "replace", "move", "copy", "test");

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(ints = {1, 2, 3})
    void givesTheSameDocumentOrFailsAlike(int seed) throws Exception {
        Random random = new Random(seed);
        int applied = 0;
        int failed = 0;
        for (int chain = 0; chain < 100; chain++) {
            MergedValue ours = new MergedValue("MERGE_JSON(json-patch)", "STRING");
            // Long objects without containers are searched in another way.
            JsonNode expected =
                    object(random, chain % 4 == 0 ? 0 : 4)
                            .put("long", "a\"".repeat(chain % 2 == 0 ? 600 : 0));
            ours.merge(expected.toPrettyString());
            MergedValue binary =
                    new MergedValue("MERGE_JSON(json-patch)", "VARIANT").merge(variant(expected));
            for (int step = 0; step < 15; step++) {
                ArrayNode patch = JSON.createArrayNode();
                JsonNode after = expected;
                for (int count = random.nextInt(1, 7); count > 0 && after != null; count--) {
                    patch.add(operation(random, after));
                    after = theirs(expected, patch);
                }
                int reports = ours.reasons().size();

                String text = ours.merge(patch.toString()).text().replace('\'', '"');

                String description = patch + " on " + expected;
                expected = after == null ? expected : after;
                assertThat(JSON.readTree(text)).as(description).isEqualTo(expected);
                assertThat(ours.reasons())
                        .as(description)
                        .hasSize(reports + (after == null ? 1 : 0));
                assertThat(((Variant) binary.merge(variant(patch)).value()).toJson())
                        .as(description)
                        .isEqualTo(variant(expected).toJson());
                assertThat(binary.reasons()).as(description).isEqualTo(ours.reasons());
                applied += after == null ? 0 : 1;
                failed += after == null ? 1 : 0;
            }
        }
        assertThat(Math.min(applied, failed)).isGreaterThan(300);
    }

    private static Variant variant(JsonNode value) throws IOException {
        return BinaryVariantInternalBuilder.parseJson(value.toString(), false);
    }

    /** Null if the patch fails. */
    private static JsonNode theirs(JsonNode document, ArrayNode patch) throws IOException {
        try {
            JsonStructure result =
                    PARSSON.createPatch(read(patch).asJsonArray()).apply(read(document));
            return JSON.readTree(result.toString());
        } catch (jakarta.json.JsonException refused) {
            return null;
        }
    }

    private static JsonStructure read(JsonNode value) {
        return PARSSON.createReader(new StringReader(value.toString())).read();
    }

    private static ObjectNode operation(Random random, JsonNode document) {
        String op = OPS.get(random.nextInt(OPS.size()));
        boolean adds = op.equals("add") || op.equals("copy") || op.equals("move");
        String path = path(random, document, adds ? 2 : 12);
        boolean passes =
                op.equals("test") && !document.at(path).isMissingNode() && random.nextInt(5) > 0;
        return JSON.createObjectNode()
                .put("op", op)
                .put("path", path)
                .put("from", path(random, document, 12))
                .set("value", passes ? document.at(path) : value(random, 2));
    }

    /** A path into the document, whose last step is a guess once in so many times. */
    private static String path(Random random, JsonNode document, int guessOneIn) {
        StringBuilder path = new StringBuilder();
        JsonNode node = document;
        do {
            boolean guess = node.isEmpty() || random.nextInt(guessOneIn) == 0;
            if (node.isArray()) {
                int index = random.nextInt(node.size() + (guess ? 2 : 0));
                path.append('/').append(index);
                node = node.path(index);
            } else {
                List<String> keys =
                        guess ? KEYS : node.propertyStream().map(Map.Entry::getKey).toList();
                String key = keys.get(random.nextInt(keys.size()));
                path.append('/').append(key.replace("~", "~0").replace("/", "~1"));
                node = node.path(key);
            }
        } while (node.isContainerNode() && random.nextInt(3) > 0);
        return path.toString();
    }

    private static JsonNode value(Random random, int depth) {
        JsonNodeFactory nodes = JSON.getNodeFactory();
        return switch (random.nextInt(depth == 0 ? 3 : 7)) {
            case 0 -> nodes.numberNode(random.nextInt(3));
            case 1 -> nodes.textNode("]},\\" + random.nextInt(2));
            case 2 -> random.nextBoolean() ? nodes.nullNode() : nodes.booleanNode(true);
            case 3, 4 -> object(random, depth - 1);
            default ->
                    nodes.arrayNode()
                            .addAll(
                                    Stream.generate(() -> value(random, depth - 1))
                                            .limit(random.nextInt(4))
                                            .toList());
        };
    }

    private static ObjectNode object(Random random, int depth) {
        ObjectNode object = JSON.createObjectNode();
        for (int members = random.nextInt(6); members > 0; members--) {
            object.set(KEYS.get(random.nextInt(KEYS.size())), value(random, depth));
        }
        return object;
    }
}
