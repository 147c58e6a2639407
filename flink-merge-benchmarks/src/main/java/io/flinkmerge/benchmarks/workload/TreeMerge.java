package io.flinkmerge.benchmarks.workload;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** Merges JSON as the peers do: parse both texts into Jackson trees, merge, and write. */
public final class TreeMerge {
    // By default Jackson would round decimals and ignore text after the object.
    private static final ObjectMapper MAPPER =
            JsonMapper.builder()
                    .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                    .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                    .build();

    private TreeMerge() {}

    public static byte[] merge(byte[] document, byte[] patch) {
        ObjectNode tree = parse(document);
        mergeInto(tree, parse(patch));
        return write(tree);
    }

    public static void mergeInto(ObjectNode target, ObjectNode patch) {
        for (Map.Entry<String, JsonNode> member : patch.properties()) {
            if (member.getValue() instanceof ObjectNode nestedPatch
                    && target.get(member.getKey()) instanceof ObjectNode nestedTarget) {
                mergeInto(nestedTarget, nestedPatch);
            } else {
                target.set(member.getKey(), member.getValue());
            }
        }
    }

    public static ObjectNode parse(byte[] text) {
        try {
            return (ObjectNode) MAPPER.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static byte[] write(ObjectNode tree) {
        try {
            return MAPPER.writeValueAsBytes(tree);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
